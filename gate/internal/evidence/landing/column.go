package landing

import (
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
)

// inColumn judges a stretch by its place on the line, if the file is one that the catalogue has columns for.
func (from Supplier) inColumn(file string, s Stretch) []Effect {
	columns, line := catalogue.ColumnsOf(file), s.Line()
	if columns == nil || from.Secret || strings.HasPrefix(strings.TrimSpace(line.before()), "#") {
		return nil
	}
	line, separators := line.within(";{}"), " \t"
	if !strings.ContainsFunc(strings.TrimSpace(line.before()+line.after()), unicode.IsSpace) && strings.Count(line.before()+line.after(), ":") > 1 {
		separators = ":"
	}
	word := line.within(separators)
	meaning := columns.After(strings.FieldsFunc(line.Text[:line.Start-word.Start], func(r rune) bool { return strings.ContainsRune(separators, r) }))
	if meaning == catalogue.NoMeaning {
		return nil
	}
	return WithoutReasons(from.in(meaning, NoFormat, word))
}
