package inventory

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

// findKeyLines gives the line of each table header and each = in order, and so of each key that the TOML
// library lists. It also applies the limits, of which the library has none.
func findKeyLines(file *source.File, text string) ([]int32, error) {
	var keyLines []int32
	pos := source.Pos{File: file, Line: 1}
	depth, dots, values, inValue := 0, 0, 0, false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\n':
			pos.Line++
			dots, inValue = 0, inValue && depth > 0
		case '#':
			for i+1 < len(text) && text[i+1] != '\n' {
				i++
			}
		case '"', '\'':
			size := tomlStringSize(text[i:])
			pos.Line += int32(strings.Count(text[i:i+size], "\n"))
			i += size - 1
		case '=':
			keyLines = append(keyLines, pos.Line)
			dots, inValue = 0, true
		case '[', '{':
			if depth == 0 && !inValue {
				keyLines = append(keyLines, pos.Line)
			}
			depth++
		case ']', '}':
			depth = max(depth-1, 0)
		case '.':
			dots++
		case ',':
			dots, values = 0, values+1
		}
		if depth+dots > source.Nesting.Max {
			return nil, source.Nesting.Exceeded(pos)
		}
		if values+len(keyLines) > source.DocumentSize.Max {
			return nil, source.DocumentSize.Exceeded(pos)
		}
	}
	return append(keyLines, pos.Line), nil
}

// tomlStringSize measures the string that text starts with, quotes included.
func tomlStringSize(text string) int {
	quote := text[:1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(text, triple) {
		quote = triple
	}
	for i := len(quote); i < len(text); i++ {
		if text[i] == '\\' && quote[0] == '"' {
			i++
		} else if strings.HasPrefix(text[i:], quote) {
			end := i + len(quote)
			// The content may itself end in quotes.
			for len(quote) == 3 && end < len(text) && text[end] == quote[0] {
				end++
			}
			return end
		}
	}
	return len(text)
}
