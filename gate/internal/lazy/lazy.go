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

// At returns the entry of a map that is made on first use, and makes the entry too.
func At[K comparable, V any](table *map[K]*V, key K) *V {
	found := (*table)[key]
	if found == nil {
		found = new(V)
		Put(table, key, found)
	}
	return found
}

// Table works out the value of each key once, and is safe for concurrent use. Two goroutines that ask at
// the same time may both work it out, and then get the same one.
type Table[K comparable, V any] struct {
	mutex  sync.RWMutex
	values map[K]V
}

// Get returns the value of key.
func (t *Table[K, V]) Get(key K, compute func() V) V {
	t.mutex.RLock()
	v, known := t.values[key]
	t.mutex.RUnlock()
	if known {
		return v
	}
	v = compute()
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if first, known := t.values[key]; known {
		return first
	}
	Put(&t.values, key, v)
	return v
}
