// Package spelling suggests what a mistyped name was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxDistance = 3

// Nearest returns the choice that word is most likely a slip for, or "" if none is close.
func Nearest(word string, choices []string) string {
	best, bestDistance := "", min(len(word)/3+2, len(word), maxDistance+1)
	for _, choice := range choices {
		distance := max(len(choice)-len(word), len(word)-len(choice))
		if shorter := min(len(word), len(choice)); shorter > 2 && distance < max(shorter, 5) && (strings.HasPrefix(word, choice) || strings.HasPrefix(choice, word)) {
			distance = min(distance, 2)
		} else if distance < bestDistance {
			distance = levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice))
		}
		if distance < bestDistance && choice != word {
			best, bestDistance = choice, distance
		}
	}
	return best
}

// Hint is the end of a message about word: a suggestion, or nothing.
func Hint(word string, choices []string) string {
	if nearest := Nearest(word, choices); nearest != "" {
		return "; did you mean " + nearest + "?"
	}
	return ""
}
