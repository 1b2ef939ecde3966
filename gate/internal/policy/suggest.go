package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/spelling"
)

// suggest names the choice that word was probably meant to be, or else all of them.
func suggest(word string, choices []string) string {
	if near := nearest(word, choices); near != "" {
		return "did you mean " + near + "?"
	}
	return "expected one of " + strings.Join(choices, ", ")
}

// nearest also takes a longer or shorter form of a choice, such as "integer" for "int".
func nearest(word string, choices []string) string {
	if slices.Contains(choices, word) {
		return word
	}
	for _, choice := range choices {
		if len(word) > 2 && (strings.HasPrefix(word, choice) || strings.HasPrefix(choice, word)) {
			return choice
		}
	}
	return spelling.Nearest(word, choices)
}

func sortedKeys[M ~map[string]V, V any](m M) []string { return slices.Sorted(maps.Keys(m)) }
