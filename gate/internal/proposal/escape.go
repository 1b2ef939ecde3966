package proposal

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/runenames"
)

var (
	errCodePoint = errors.New(`a \U escape is past the last character of Unicode: double the backslash`)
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

var hexEscapeWidths = map[byte]int{'x': 2, 'u': 4, 'U': 8}

// escape reads what follows a backslash. If that is no escape, the backslash stands for itself.
func escape(text string) (r rune, length int, err error) {
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	if text == "" {
		return '\\', 0, nil
	}
	if i := strings.IndexByte(letters, text[0]); i >= 0 {
		return rune(meanings[i]), 1, nil
	}
	const longestName = 128
	if strings.HasPrefix(text, "N{") {
		if end := strings.IndexByte(text[:min(len(text), longestName)], '}'); end > len("N{") {
			return namedEscape(text[:end+1])
		}
	}
	width := hexEscapeWidths[text[0]]
	code, notHex := strconv.ParseUint(text[1:min(1+width, len(text))], 16, 32)
	switch isEscape := notHex == nil && len(text) > width; {
	case !isEscape:
		return '\\', 0, nil
	case code > unicode.MaxRune:
		return 0, 0, errCodePoint
	case !utf8.ValidRune(rune(code)):
		return 0, 0, errUnsupported
	}
	return rune(code), 1 + width, nil
}
