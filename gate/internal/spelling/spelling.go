// Package spelling suggests what a mistyped name was meant to be.
package spelling

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the choice that word is most likely a slip for, or "" if none is close.
func Nearest(word string, choices []string) string {
	best, bestDistance := "", len(word)/3+2
	for _, choice := range choices {
		if choice == word || max(len(choice)-len(word), len(word)-len(choice)) >= bestDistance {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(choice)); distance < min(bestDistance, len(word), 5) {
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
