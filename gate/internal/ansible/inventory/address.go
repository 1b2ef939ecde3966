package inventory

import (
	"net/netip"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// SplitAddress takes the port off name:22 or [ipv6]:22, as add_host does. Without one, port is nil.
func SplitAddress(text string) (name string, port *value.Value) {
	name, port, _ = parseAddress(text)
	if strings.Contains(name, "[") {
		return text, nil
	}
	return name, port
}

// parseAddress takes the port off name:22 or [ipv6]:22. The name may hold ranges.
// Text that is not shaped like an address comes back whole.
func parseAddress(text string) (name string, port *value.Value, ok bool) {
	name = text
	if before, number := cutPort(text); number != nil && strings.HasPrefix(before, "[") && strings.HasSuffix(before, "]") {
		name, port = before[1:len(before)-1], number
	}
	if before, number := cutPort(name); number != nil && isHostName(before) {
		return before, number, true
	}
	if isHostName(name) || isIPv6(name) {
		return name, port, true
	}
	return text, nil, false
}

func cutPort(text string) (string, *value.Value) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 0 {
		return text, nil
	}
	number, err := strconv.ParseUint(text[colon+1:], 10, 63)
	if err != nil {
		return text, nil
	}
	return text[:colon], value.NewInt(int64(number))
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
