package phrase

import (
	"strconv"
	"strings"
	"unicode"
)

// EscapeKind says what follows a backslash in one of Python's strings.
type EscapeKind uint8

// The kinds. Ansible's k=v pairs, Jinja and INI values each take some of them, and treat the others in their own way.
const (
	// NoEscape leaves the backslash standing for itself.
	NoEscape EscapeKind = iota
	Letter
	Octal
	// Hex is \x with two digits, and Wide is \u with four or \U with eight.
	Hex
	Wide
	// Broken lacks some of its digits.
	Broken
	// PastUnicode has all its digits, and names no character.
	PastUnicode
)

// Escape reads what follows a backslash, and returns the character and the bytes that spell it.
func Escape(text string) (kind EscapeKind, code rune, size int) {
	if text == "" {
		return NoEscape, '\\', 0
	}
	if i := strings.IndexByte(`\'"abfnrtv`, text[0]); i >= 0 {
		return Letter, rune("\\'\"\a\b\f\n\r\t\v"[i]), 1
	}
	for ; size < min(3, len(text)) && '0' <= text[size] && text[size] <= '7'; size++ {
		code = code*8 + rune(text[size]-'0')
	}
	if size > 0 {
		return Octal, code, size
	}
	width := strings.IndexByte("xuU", text[0])
	if width < 0 {
		return NoEscape, '\\', 0
	}
	size = 1 + 2<<width
	number, err := strconv.ParseUint(text[1:min(size, len(text))], 16, 32)
	switch {
	case err != nil || len(text) < size:
		return Broken, '\\', 0
	case number > unicode.MaxRune:
		return PastUnicode, '\\', 0
	case width == 0:
		return Hex, rune(number), size
	}
	return Wide, rune(number), size
}
