package policy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// widened returns e with its bounds, values and pattern stretched just enough for v. Its type stays.
func (e entry) widened(v *value.Value, vet bool) entry {
	if found := numberOf(v); found != nil {
		if e.min != nil && found.number.Cmp(e.min.number) < 0 {
			e.min = found
		}
		if e.max != nil && found.number.Cmp(e.max.number) > 0 {
			e.max = found
		}
	}
	useValues := len(e.values) > 0 || vet && e.pattern == nil
	for _, scalar := range scalarsOf(v) {
		if useValues && !e.lists(scalar) {
			e.values = append(slices.Clip(e.values), literal{scalar.KeyText(), scalar.Kind == value.String})
		}
		if e.pattern != nil && !e.pattern.matches(scalar) {
			if wider, err := compilePattern(e.pattern.text + "|" + regexp.QuoteMeta(scalar.KeyText())); err == nil {
				e.pattern = wider
			}
		}
	}
	return e
}

// yaml writes the entry on one line.
func (e entry) yaml() string {
	var settings []string
	if e.kind != "" {
		settings = append(settings, "type: "+e.kind)
	}
	if len(e.values) > 0 {
		items := make([]string, len(e.values))
		for i, item := range e.values {
			items[i] = item.yaml()
		}
		settings = append(settings, "values: ["+strings.Join(items, ", ")+"]")
	}
	if e.pattern != nil {
		settings = append(settings, "pattern: "+YAMLPattern(e.pattern.text))
	}
	if e.min != nil {
		settings = append(settings, "min: "+e.min.text)
	}
	if e.max != nil {
		settings = append(settings, "max: "+e.max.text)
	}
	if e.isRequired() {
		settings = append(settings, "required: true")
	}
	return "{" + strings.Join(settings, ", ") + "}"
}

func (l literal) yaml() string {
	switch {
	case !l.quoted && l.matches(value.NewNull()):
		return "null"
	case !l.quoted && (isWord(l.text) || newBound(l.text) != nil):
		return l.text
	}
	return strconv.Quote(l.text)
}

// YAMLText quotes all but a plain word. Each escape that Go writes means the same in YAML.
func YAMLText(text string) string {
	if isWord(text) && truthOf(text) == "" && !slices.Contains([]string{"y", "n", "null"}, strings.ToLower(text)) {
		return text
	}
	return strconv.Quote(text)
}

// YAMLPattern quotes a regular expression.
func YAMLPattern(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

func isWord(text string) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return text != "" && strings.Contains(letters, text[:1]) && strings.Trim(text, letters+"0123456789./-") == ""
}
