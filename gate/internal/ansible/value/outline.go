package value

import (
	"regexp"
	"slices"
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

// Fitting keeps the texts that v may turn out to be.
func (v *Value) Fitting(texts []string) []string {
	pattern, parts := v.Pattern(), v.TextParts()
	return slices.DeleteFunc(texts, func(text string) bool {
		// Most lack some piece of it, which is much quicker to see.
		return slices.ContainsFunc(parts, func(part Part) bool { return !strings.Contains(text, strings.ToValidUTF8(part.Text, "")) }) || !pattern.MatchString(text)
	})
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
