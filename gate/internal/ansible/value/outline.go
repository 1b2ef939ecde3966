package value

import (
	"strings"
)

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// Glob matches whatever text v may turn out to be.
func (v *Value) Glob() string {
	return strings.TrimSpace(outline(v, "*", globEscaper.Replace))
}

// Pattern is the text that a value may turn out to be: what is known of it, with a mark for each hole.
type Pattern string

// patternHole is a byte that UTF-8 never holds.
const patternHole = "\xff"

// Pattern matches whatever text v may turn out to be.
func (v *Value) Pattern() Pattern { return Pattern(v.Spelt(patternHole)) }

// Spelt is v as text, with hole in the place of each stretch that is not known.
func (v *Value) Spelt(hole string) string {
	return outline(v, hole, func(text string) string { return text })
}

// Matches reports whether the holes can be filled to give text.
func (p Pattern) Matches(text string) bool {
	start, rest, hasHole := strings.Cut(string(p), patternHole)
	text, fits := strings.CutPrefix(text, start)
	if !hasHole {
		return fits && text == ""
	}
	for fits {
		piece, after, hasHole := strings.Cut(rest, patternHole)
		if rest = after; !hasHole {
			return strings.HasSuffix(text, piece)
		}
		_, text, fits = strings.Cut(text, piece)
	}
	return false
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
