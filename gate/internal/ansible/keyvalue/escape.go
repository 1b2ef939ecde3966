package keyvalue

import (
	"errors"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"

	"github.com/vargate/vargate/gate/internal/phrase"
)

var (
	// ErrCodePoint is for an escape that Ansible rejects.
	ErrCodePoint = errors.New(`a \U escape is past the last character of Unicode: double the backslash`)
	// errUnsupported is for text that Ansible may take. It must never pass for text that Ansible rejects.
	errUnsupported = errors.New(`vargate does not read a surrogate escape, or \N{...} with other than a character's listed name: ` +
		"write the character itself, or double the backslash")
)

// runesByName lacks aliases, and the names that Unicode gives by rule, such as those of CJK ideographs.
var runesByName = sync.OnceValue(func() map[string]rune {
	const lastNamed = 0xE01EF
	runes := map[string]rune{}
	for r := range rune(lastNamed + 1) {
		if name := runenames.Name(r); name != "" && name[0] != '<' {
			runes[name] = r
		}
	}
	return runes
})

// namedEscape reads N{NAME}, in either case.
func namedEscape(text string) (r rune, length int, err error) {
	name := text[len("N{") : len(text)-1]
	r, known := runesByName()[strings.ToUpper(name)]
	if !known || utf8.RuneCountInString(name) != len(name) {
		return 0, 0, errUnsupported
	}
	return r, len(text), nil
}

func unescape(text string) (string, error) {
	var decoded strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		decoded.WriteString(before)
		if !found {
			return decoded.String(), nil
		}
		r, length, err := escape(after)
		if err != nil {
			return "", err
		}
		decoded.WriteRune(r)
		text = after[length:]
	}
}

// escape reads what follows a backslash. If that is no escape, the backslash stands for itself.
func escape(text string) (r rune, length int, err error) {
	const longestName = 128
	if strings.HasPrefix(text, "N{") {
		if end := strings.IndexByte(text[:min(len(text), longestName)], '}'); end > len("N{") {
			return namedEscape(text[:end+1])
		}
	}
	switch kind, code, size := phrase.Escape(text); {
	case kind == phrase.Octal:
		return '\\', 0, nil
	case kind == phrase.PastUnicode:
		return 0, 0, ErrCodePoint
	case !utf8.ValidRune(code):
		return 0, 0, errUnsupported
	default:
		return code, size, nil
	}
}
