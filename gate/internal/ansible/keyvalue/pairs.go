// Package keyvalue reads the key=value text that Ansible takes for -e and for a module's arguments.
package keyvalue

import (
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/phrase"
)

// ErrUnbalanced is for text that Ansible cannot split.
var ErrUnbalanced = errors.New("a quote or a Jinja block is never closed: give a value that holds one as JSON")

// Word is one word of key=value text.
type Word struct {
	// Typed has the blanks that stick to the word.
	Typed string
	// Free is what the word adds to the free text, if it is not split off.
	Free string
	// Name and Text are the two sides of a pair.
	Name, Text string
	IsPair     bool
}

// SplitPairs reads Ansible's key=value text. Every value is a String, and free has the words that are no pair.
func SplitPairs(text string) (pairs *value.Mapping, free string, err error) {
	return splitOff(text, func(string) bool { return true })
}

// SplitModuleArgs reads a free-form module line: only the given keys are split off, and the rest stays as typed.
func SplitModuleArgs(text string, keys []string) (pairs *value.Mapping, free string, err error) {
	return splitOff(text, func(name string) bool { return slices.Contains(keys, name) })
}

func splitOff(text string, wanted func(name string) bool) (*value.Mapping, string, error) {
	words, err := Words(text)
	if err != nil {
		return nil, "", err
	}
	pairs := value.NewMapping(len(words))
	var free []Word
	for _, w := range words {
		if w.IsPair && wanted(w.Name) {
			pairs.Put(w.Name, value.NewString(w.Text))
		} else {
			free = append(free, w)
		}
	}
	return pairs, JoinFree(free), nil
}

// JoinFree is the free text that words make.
func JoinFree(words []Word) string {
	var joined strings.Builder
	for _, w := range words {
		if joined.Len() > 0 && !strings.HasSuffix(joined.String(), "\n") {
			joined.WriteByte(' ')
		}
		joined.WriteString(w.Free)
	}
	return joined.String()
}

// Words splits text, and decodes the escapes of each word.
func Words(text string) ([]Word, error) {
	var s wordScanner
	for line := range strings.Lines(text) {
		s.line(line)
	}
	if s.open() {
		return nil, ErrUnbalanced
	}
	words := make([]Word, len(s.words))
	for i, typed := range s.words {
		decoded, err := unescape(string(typed))
		if err != nil {
			return nil, err
		}
		words[i] = splitWord(string(typed), decoded)
	}
	return words, nil
}

func splitWord(typed, decoded string) Word {
	for i := 1; i < len(decoded); i++ {
		if decoded[i] == '=' && decoded[i-1] != '\\' {
			return Word{Typed: typed, Free: typed, IsPair: true, Name: phrase.Trim(decoded[:i]), Text: settings.Unquote(phrase.Trim(decoded[i+1:]))}
		}
	}
	if strings.Contains(decoded, "=") {
		return Word{Typed: typed, Free: strings.ReplaceAll(decoded, `\=`, "=")}
	}
	return Word{Typed: typed, Free: typed}
}

var jinjaDelimiters = [...][2]string{{"{{", "}}"}, {"{%", "%}"}, {"{#", "#}"}}

// wordScanner gathers the pieces between spaces into words, which run on while a quote or a Jinja block is open.
type wordScanner struct {
	words  [][]byte
	quote  byte
	depths [len(jinjaDelimiters)]int
}

func (s *wordScanner) open() bool { return s.quote != 0 || s.depths != [len(jinjaDelimiters)]int{} }

func (s *wordScanner) line(line string) {
	line, keepNewline := strings.CutSuffix(line, "\n")
	separator := ""
	for piece := range strings.SplitSeq(line, " ") {
		switch {
		case piece == `\` && s.quote == 0:
			keepNewline = false
		case piece == "" || s.open():
			s.extend(separator + piece)
		default:
			s.words = append(s.words, []byte(piece))
		}
		s.track(piece)
		separator = " "
	}
	if keepNewline {
		s.extend("\n")
	}
}

func (s *wordScanner) extend(text string) {
	if last := len(s.words) - 1; last >= 0 {
		s.words[last] = append(s.words[last], text...)
	} else if text != "" {
		s.words = append(s.words, []byte(text))
	}
}

func (s *wordScanner) track(piece string) {
	for i := range len(piece) {
		switch c := piece[i]; {
		case c != '"' && c != '\'', i > 0 && piece[i-1] == '\\':
		case s.quote == 0:
			s.quote = c
		case s.quote == c:
			s.quote = 0
		}
	}
	for i, pair := range jinjaDelimiters {
		s.depths[i] = max(0, s.depths[i]+strings.Count(piece, pair[0])-strings.Count(piece, pair[1]))
	}
}
