package phrase

import (
	"slices"
	"strings"
	"testing"
)

func FuzzSplit(f *testing.F) {
	f.Add(`a "b\" c" 'd'\ e`)
	f.Fuzz(func(t *testing.T, text string) {
		words, _ := Shell.Split(text)
		var quoted []string
		for _, word := range words {
			quoted = append(quoted, "'"+strings.ReplaceAll(word, "'", `'\''`)+"'")
		}
		if again, balanced := Shell.Split(strings.Join(quoted, " ")); !balanced || !slices.Equal(again, words) {
			t.Fatalf("%q reads back as %q", words, again)
		}
	})
}
