// Package phrase takes text apart into words and escapes, and lists words in a message.
package phrase

import (
	"fmt"
	"strings"
	"unicode"
)

// IsSpace is white space as Python sees it.
func IsSpace(r rune) bool { return unicode.IsSpace(r) || 0x1c <= r && r <= 0x1f }

// Trim removes white space as Python does.
func Trim(text string) string { return strings.TrimFunc(text, IsSpace) }

// Few lists the first words, and counts the rest.
func Few(words []string, most int) string {
	if len(words) <= most {
		return strings.Join(words, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
}
