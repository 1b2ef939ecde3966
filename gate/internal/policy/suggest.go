package policy

import (
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// suggest names the choice that word was probably meant to be, or else all of them.
func suggest(word string, choices []string) string {
	if near := nearest(word, choices); near != "" {
		return "did you mean " + near + "?"
	}
	return "expected one of " + strings.Join(choices, ", ")
}

func nearest(word string, choices []string) string {
	best, bestDistance := "", len(word)/3+2
	for _, choice := range choices {
		distance := levenshtein.ComputeDistance(strings.ToLower(word), choice)
		if len(word) > 2 && (strings.HasPrefix(word, choice) || strings.HasPrefix(choice, word)) {
			distance = min(distance, 1)
		}
		if distance < bestDistance {
			best, bestDistance = choice, distance
		}
	}
	return best
}

func sortedKeys[M ~map[string]V, V any](m M) []string { return slices.Sorted(maps.Keys(m)) }
