package inventory

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/value"
)

// parseAddress takes the port off name:22 or [ipv6]:22. The name may hold ranges.
// Text that is not shaped like an address comes back whole.
func parseAddress(text string) (name string, port *value.Value, ok bool) {
	if colon := strings.LastIndexByte(text, ':'); colon > 0 && isDigits(text[colon+1:]) {
		name = text[:colon]
		number, err := strconv.ParseInt(text[colon+1:], 10, 64)
		if inner, bracketed := unbracket(name); err == nil && bracketed && (isHostName(inner) || isIPv6(inner)) {
			return inner, value.NewInt(number), true
		} else if err == nil && !bracketed && isHostName(name) {
			return name, value.NewInt(number), true
		}
	}
	return text, nil, isHostName(text) || isIPv6(text)
}

func unbracket(text string) (string, bool) {
	if len(text) > 2 && text[0] == '[' && text[len(text)-1] == ']' {
		return text[1 : len(text)-1], true
	}
	return text, false
}

// isHostName also holds for an IPv4 address.
func isHostName(text string) bool {
	text = withoutRanges(text, func(from, to string) bool {
		return isDigits(from) && isDigits(to) || isRangeLetter(from) && isRangeLetter(to)
	})
	for label := range strings.SplitSeq(text, ".") {
		if label == "" || label[0] == '-' || strings.HasSuffix(label, "-") || strings.HasSuffix(label, "_") ||
			strings.ContainsFunc(label, func(r rune) bool { return r != '-' && !isWordRune(r) }) {
			return false
		}
	}
	return true
}

func isIPv6(text string) bool {
	if !strings.Contains(text, ":") {
		return false
	}
	address, err := netip.ParseAddr(withoutRanges(text, func(from, to string) bool {
		return from != "" && to != "" && strings.Trim(from+to, "0123456789abcdefABCDEF") == ""
	}))
	return err == nil && address.Zone() == ""
}

// withoutRanges puts a digit in place of each range, up to the first whose bounds are not valid.
func withoutRanges(text string, valid func(from, to string) bool) string {
	var plain strings.Builder
	for {
		before, rest, _ := strings.Cut(text, "[")
		inside, after, closed := strings.Cut(rest, "]")
		if !closed {
			break
		}
		bounds := strings.Split(inside, ":")
		if len(bounds) != 2 && (len(bounds) != 3 || !isDigits(bounds[2])) || !valid(bounds[0], bounds[1]) {
			break
		}
		plain.WriteString(before + "0")
		text = after
	}
	if plain.Len() == 0 {
		return text
	}
	return plain.String() + text
}
