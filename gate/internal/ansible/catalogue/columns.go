package catalogue

import (
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Columns say what the words of a line mean, in a file of the system whose values have a place and no key.
type Columns []rule

var filesWithColumns = sync.OnceValue(func() (names []string) {
	for key := range reviewed() {
		if name, has := strings.CutPrefix(key, "columns "); has {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
})

// ColumnsOf is nil for a file that the table lacks.
func ColumnsOf(file string) (columns Columns) {
	for _, name := range filesWithColumns() {
		if strings.HasSuffix(file, name) || strings.HasSuffix(name, "/") && strings.Contains(file, name) {
			columns = append(columns, rulesOf("columns", name)...)
		}
	}
	return columns
}

// After is what a word means, given those before it on its line.
func (columns Columns) After(words []string) Meaning {
	fitting := []string{"*", "#" + strconv.Itoa(len(words)+1)}
	if len(words) > 0 {
		fitting = append(fitting, "^"+strings.ToLower(words[0]), strings.ToLower(words[len(words)-1]))
	}
	for _, r := range columns {
		if slices.Contains(fitting, r.name) {
			return r.meaning
		}
	}
	return NoMeaning
}
