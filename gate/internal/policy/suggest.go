package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/spelling"
)

// suggest names the choice that word was probably meant to be, or else all of them.
func suggest(word string, choices []string) string {
	if near := spelling.Nearest(word, choices); near != "" {
		return "did you mean " + near + "?"
	}
	return "expected one of " + strings.Join(choices, ", ")
}

func sortedKeys[M ~map[string]V, V any](m M) []string { return slices.Sorted(maps.Keys(m)) }
