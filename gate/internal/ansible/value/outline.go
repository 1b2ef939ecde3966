package value

import (
	"regexp"
	"strings"
)

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// Glob matches whatever text v may turn out to be.
func (v *Value) Glob() string {
	return strings.TrimSpace(outline(v, "*", globEscaper.Replace))
}

// Pattern is Glob as a regular expression.
func (v *Value) Pattern() *regexp.Regexp {
	return regexp.MustCompile("(?s)^" + outline(v, ".*", func(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "")) }) + "$")
}

// MayBe reports whether v may turn out to be text.
func (v *Value) MayBe(text string) bool {
	// piece is the known text since the last hole. Only the first must stand at the start, and only the last at the end.
	piece, afterHole := "", false
	for _, part := range v.TextParts() {
		if !part.Hole {
			piece += part.Text
			continue
		}
		before, rest, found := strings.Cut(text, piece)
		if !found || before != "" && !afterHole {
			return false
		}
		text, piece, afterHole = rest, "", true
	}
	return text == piece || afterHole && strings.HasSuffix(text, piece)
}

func outline(v *Value, hole string, literal func(string) string) string {
	var text strings.Builder
	for _, part := range v.TextParts() {
		if part.Hole {
			text.WriteString(hole)
		} else {
			text.WriteString(literal(part.Text))
		}
	}
	return text.String()
}
