package landing

import (
	"regexp/syntax"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

var backReference = lazy.Regexp(`\\(\d|g<\d>)`)

// AfterGroupsOf spells out the back references before a plain word, as far as the pattern does. They often bring in its key.
func (s Stretch) AfterGroupsOf(pattern string) Stretch {
	if pattern == "" || !IsPlain(s.supplied()) {
		return s
	}
	parsed, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return s
	}
	groups := map[string]string{}
	sampleOf(parsed, groups)
	before := backReference().ReplaceAllStringFunc(s.before(), func(reference string) string { return groups[strings.Trim(reference, `\g<>`)] })
	return Stretch{before + s.Text[s.Start:], len(before), len(before) + len(s.supplied())}
}

// sampleOf is a text that a pattern may match, with a word for what it leaves open. It notes that of each group.
func sampleOf(pattern *syntax.Regexp, groups map[string]string) (text string) {
	switch pattern.Op {
	case syntax.OpLiteral:
		return string(pattern.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		if len(pattern.Rune) > 0 && (pattern.Rune[0] == '\t' || pattern.Rune[0] == ' ') {
			return " "
		}
		return Unknown
	case syntax.OpAlternate:
		return sampleOf(pattern.Sub[0], groups)
	case syntax.OpQuest:
		return ""
	default:
	}
	for _, part := range pattern.Sub {
		text += sampleOf(part, groups)
	}
	if pattern.Op == syntax.OpCapture {
		groups[strconv.Itoa(pattern.Cap)] = text
	}
	return text
}
