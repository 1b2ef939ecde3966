// Package lazy builds tables on first use, so that a run pays only for those that it meets.
package lazy

import (
	"regexp"
	"strings"
	"sync"
)

// Regexp compiles a constant expression.
func Regexp(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

// Set holds the words of a text.
func Set(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool {
		set := map[string]bool{}
		for word := range strings.FieldsSeq(words) {
			set[word] = true
		}
		return set
	})
}

// Put adds an entry to a map that is made on first use.
func Put[K comparable, V any](table *map[K]V, key K, v V) {
	if *table == nil {
		*table = map[K]V{}
	}
	(*table)[key] = v
}
