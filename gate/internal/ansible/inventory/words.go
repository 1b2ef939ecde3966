package inventory

import "strings"

// splitWords splits a host line as a POSIX shell would, with nothing expanded, except that a # ends
// the line even inside a word. It is false if a quote or an escape is left open.
func splitWords(line string) ([]string, bool) {
	if !strings.ContainsAny(line, " \t#\\\"'") {
		return []string{line}, true
	}
	var words []string
	var word []byte
	var quote byte
	started := false
	for i := 0; i < len(line) && (quote != 0 || line[i] != '#'); i++ {
		switch c := line[i]; {
		case quote == 0 && (c == ' ' || c == '\t'):
			if started {
				words = append(words, string(word))
			}
			word, started = word[:0], false
			continue
		case c == '\\' && quote != '\'':
			if i++; i == len(line) {
				return nil, false
			}
			if quote == '"' && line[i] != '"' && line[i] != '\\' {
				word = append(word, c)
			}
			word = append(word, line[i])
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			word = append(word, c)
		}
		started = true
	}
	if started {
		words = append(words, string(word))
	}
	return words, quote == 0
}
