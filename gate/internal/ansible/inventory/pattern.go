package inventory

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// Terms splits a pattern into its terms, each with its & or !.
func Terms(pattern string) []string {
	if _, _, isAddress := parseAddress(pattern); isAddress || strings.Contains(pattern, ",") {
		return splitAtCommas(pattern)
	}
	var terms []string
	start, lastCloser := 0, strings.LastIndexByte(pattern, ']')
	for i := 0; i <= len(pattern); {
		r, size := utf8.DecodeRuneInString(pattern[i:])
		if r == '[' && i < lastCloser {
			size = strings.IndexByte(pattern[i:], ']') + 1
		} else if size == 0 || r == ':' || r == '[' || r == ']' || phrase.IsSpace(r) {
			if i > start {
				terms = append(terms, pattern[start:i])
			}
			start = i + size
		}
		i += max(size, 1)
	}
	return terms
}

// subscript is a final [i], [i:j] or [i:]. Its last index is included.
type subscript struct {
	first, last int
	single      bool
}

func cutSubscript(term string) (string, *subscript) {
	open := strings.LastIndexByte(term, '[')
	if open < 1 || term[0] == '~' || term[len(term)-1] != ']' {
		return term, nil
	}
	inside := term[open+1 : len(term)-1]
	// An index too large to hold comes back as the largest, which serves as well.
	if isDigits(strings.TrimPrefix(inside, "-")) {
		index, _ := strconv.ParseInt(inside, 10, 32)
		return term[:open], &subscript{first: int(index), single: true}
	}
	from, to, _ := strings.Cut(strings.Replace(inside, "-", ":", 1), ":")
	if !isDigits(from) || to != "" && !isDigits(to) {
		return term, nil
	}
	first, _ := strconv.ParseInt(from, 10, 32)
	last := int64(math.MaxInt32)
	if to != "" {
		last, _ = strconv.ParseInt(to, 10, 32)
	}
	// Ansible takes an end of 0 for no end at all.
	return term[:open], &subscript{first: int(first), last: int(last), single: last == 0}
}

// apply gives the hosts that the subscript may pick or, with surely, those that it is sure to.
func (s *subscript) apply(r *roster, surely bool) ([]HostID, error) {
	count := len(r.hosts)
	from, to := min(s.first, count), min(s.last+1, count)
	if s.single && count > 0 {
		if s.first < -count || s.first >= count {
			return nil, errors.New("a host pattern's subscript is past the end of its hosts")
		}
		from = (s.first + count) % count
		to = from + 1
	}
	if count == 0 || from >= to {
		return nil, nil
	}
	first, last := r.unsettledAround(from), r.unsettledAround(to)
	if surely {
		return r.hosts[first.to:max(first.to, last.from)], nil
	}
	return r.hosts[first.from:last.to], nil
}

// compileTerm turns a ~regex or a glob into a test of names.
func compileTerm(term string) (*nameTest, error) {
	expression, isRegex := strings.CutPrefix(term, "~")
	if !isRegex {
		expression = globExpression(term)
	}
	compiled, err := compileRegex("^(?:" + expression + ")")
	if err != nil {
		return nil, errors.New("a host pattern: " + err.Error())
	}
	return compiled, nil
}

func globExpression(glob string) string {
	var out strings.Builder
	lastCloser := strings.LastIndexByte(glob, ']')
	for i := 0; i < len(glob); i++ {
		// The first member of a set may be a ].
		members := i + 1
		if strings.HasPrefix(glob[members:], "!") {
			members++
		}
		switch c := glob[i]; {
		case c == '*':
			out.WriteString(".*")
		case c == '?':
			out.WriteString(".")
		case c == '[' && members < lastCloser:
			end := members + 1 + strings.IndexByte(glob[members+1:], ']')
			out.WriteString(setExpression([]rune(glob[members:end]), members > i+1))
			i = end
		default:
			out.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	return "(?s)" + out.String() + `\z`
}

func setExpression(members []rune, negated bool) string {
	// No name holds the last code point, which keeps a set of backward ranges from being empty.
	set := `\x{10ffff}`
	for i := 0; i < len(members); i++ {
		low, high := members[i], members[i]
		if i+2 < len(members) && members[i+1] == '-' {
			high, i = members[i+2], i+2
		}
		if low <= high {
			set += `\x{` + strconv.FormatInt(int64(low), 16) + `}-\x{` + strconv.FormatInt(int64(high), 16) + `}`
		}
	}
	if negated {
		return "[^" + set + "]"
	}
	return "[" + set + "]"
}
