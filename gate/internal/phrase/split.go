package phrase

import "strings"

// Quoting is how a line is split into words. Nothing is expanded, and no character is an operator.
type Quoting struct {
	// escaped is what a backslash escapes between double quotes. With none, a backslash is an ordinary character everywhere.
	escaped string
	// comments says that a # outside quotes ends the line, even inside a word.
	comments bool
}

// The ways that Ansible and its callers split words.
var (
	Shell = Quoting{escaped: "\"\\$`\n"}
	// Shlex is that of the command module and of ssh arguments.
	Shlex = Quoting{escaped: `"\`}
	// HostLine is that of an INI inventory.
	HostLine = Quoting{escaped: `"\`, comments: true}
	// Windows keeps backslashes.
	Windows = Quoting{}
)

// Word is one word of a line.
type Word struct {
	// Start and End are its place in the line, quotes included.
	Start, End int
	// Kept are its bytes, without the quoting.
	Kept []Byte
}

// Byte is a byte of a line, by its offset.
type Byte struct {
	At     int
	Quoted bool
}

// Words splits text at blanks outside quotes. closed is false if a quote runs to the end, or a host line ends in a backslash.
func (q Quoting) Words(text string) (words []Word, closed bool) {
	var quote byte
	inWord := false
	for i := 0; i < len(text) && (quote != 0 || text[i] != '#' || !q.comments); i++ {
		c := text[i]
		escapes := c == '\\' && q.escaped != "" && i+1 < len(text) && (quote == 0 || quote == '"' && strings.IndexByte(q.escaped, text[i+1]) >= 0)
		switch {
		case escapes && text[i+1] == '\n' && q == Shell:
			i++
			continue
		case quote == 0 && strings.IndexByte(" \t\r\n", c) >= 0:
			inWord = false
			continue
		case c == '\\' && i+1 == len(text) && q.comments:
			return words, false
		case !inWord:
			words, inWord = append(words, Word{Start: i}), true
		}
		word := &words[len(words)-1]
		switch {
		case escapes:
			i++
			word.Kept = append(word.Kept, Byte{i, true})
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 && c == quote:
			quote = 0
		default:
			word.Kept = append(word.Kept, Byte{i, quote != 0})
		}
		word.End = i + 1
	}
	return words, quote == 0
}

// Split is Words as plain text.
func (q Quoting) Split(text string) (texts []string, closed bool) {
	if text != "" && !strings.ContainsAny(text, " \t\r\n#\\\"'") {
		return []string{text}, true
	}
	words, closed := q.Words(text)
	for _, word := range words {
		kept := make([]byte, len(word.Kept))
		for i, b := range word.Kept {
			kept[i] = text[b.At]
		}
		texts = append(texts, string(kept))
	}
	return texts, closed
}
