package phrase

import "strings"

// What a backslash escapes between double quotes.
const (
	ShellEscapes = "\"\\$`\n"
	ShlexEscapes = "\"\\"
)

// Split splits text at blanks and removes its quoting. Nothing is expanded, and no character is an operator.
func Split(text, escapes string) (words []string, balanced bool) {
	var current []byte
	var quote byte
	inWord := false
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c == '\\' && i+1 < len(text) && (quote == 0 || quote == '"' && strings.IndexByte(escapes, text[i+1]) >= 0):
			if i++; text[i] != '\n' || escapes != ShellEscapes {
				current, inWord = append(current, text[i]), true
			}
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote, inWord = c, true
		case quote != 0 || strings.IndexByte(" \t\r\n", c) < 0:
			current, inWord = append(current, c), true
		case inWord:
			words, current, inWord = append(words, string(current)), current[:0], false
		}
	}
	if inWord {
		words = append(words, string(current))
	}
	return words, quote == 0
}
