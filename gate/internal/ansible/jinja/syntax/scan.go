package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/phrase"
)

// tag reads the tokens of one tag, up to and including its end. An end inside brackets is no end.
func (l *lexer) tag(kind tagKind) {
	for brackets := 0; ; {
		if brackets == 0 && kind == tagLineStatement && l.closeLine() {
			break
		}
		if l.skipSpace(); l.rest == "" {
			return
		}
		if brackets == 0 && (kind == tagOutput && l.closeUntrimmed(l.variableEnd) || kind == tagStatement && l.closeBlock(l.blockEnd)) {
			break
		}
		switch first, _ := utf8.DecodeRuneInString(l.rest); {
		case first == '\'' || first == '"':
			l.stringLiteral(kind >= tagStatement || l.escapes == DecodeBackslashes)
		case '0' <= first && first <= '9':
			l.number()
		case first == '_' || unicode.IsLetter(first):
			l.take(tokenName, len(l.rest)-len(strings.TrimLeftFunc(l.rest, inName)))
		default:
			if brackets += l.operator(); brackets < 0 {
				fail(l.line, "a closing bracket has no opening one")
			}
		}
	}
	l.emit(tokenEnd, "")
}

func inName(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.In(r, unicode.Mn, unicode.Mc, unicode.Pc)
}

func (l *lexer) take(kind tokenKind, size int) {
	l.emit(kind, l.rest[:size])
	l.advance(size)
}

// operator reads an operator, and returns how it changes the depth of brackets.
func (l *lexer) operator() int {
	switch l.rest[:min(2, len(l.rest))] {
	case "//", "**", "==", "!=", "<=", ">=":
		l.take(tokenOperator, 2)
		return 0
	}
	depth := 0
	switch l.rest[0] {
	case '(', '[', '{':
		depth = 1
	case ')', ']', '}':
		depth = -1
	case '+', '-', '*', '/', '%', '~', '<', '>', '=', '.', ':', '|', ',', ';':
	default:
		fail(l.line, "a character that has no meaning in an expression")
	}
	l.take(tokenOperator, 1)
	return depth
}

const decimal = "0123456789"

var radixDigits = map[string]string{"0b": "01", "0o": "01234567", "0x": decimal + "abcdefABCDEF"}

// digits returns where the run of digits at from ends. Single underscores may stand between them.
func digits(text string, from int, set string) int {
	end := from
	for i := from; i < len(text); i++ {
		if strings.IndexByte(set, text[i]) >= 0 {
			end = i + 1
		} else if text[i] != '_' || i != end || i == from && set == decimal {
			break
		}
	}
	return end
}

func (l *lexer) number() {
	whole := digits(l.rest, 0, decimal)
	// After a dot, as in a.0.1, digits are an index.
	if end := floatEnd(l.rest, whole); end > whole && l.previous != '.' {
		l.take(tokenFloat, end)
		return
	}
	if l.rest[0] == '0' {
		whole = digits(l.rest, 0, "0")
		if set := radixDigits[strings.ToLower(l.rest[:min(2, len(l.rest))])]; set != "" && digits(l.rest, 2, set) > 2 {
			whole = digits(l.rest, 2, set)
		}
	}
	l.take(tokenInt, whole)
}

func floatEnd(text string, end int) int {
	if strings.HasPrefix(text[end:], ".") && digits(text, end+1, decimal) > end+1 {
		end = digits(text, end+1, decimal)
	}
	if end < len(text) && (text[end] == 'e' || text[end] == 'E') {
		if from := len(text) - len(trimSign(text[end+1:])); digits(text, from, decimal) > from {
			end = digits(text, from, decimal)
		}
	}
	return end
}

func (l *lexer) stringLiteral(decode bool) {
	for i := 1; i < len(l.rest); i++ {
		switch l.rest[i] {
		case '\\':
			i++
		case l.rest[0]:
			text := strings.ReplaceAll(l.rest[1:i], "\n", l.newline)
			if decode && strings.Contains(text, `\`) {
				text = l.unescape(text)
			}
			l.emit(tokenString, text)
			l.advance(i + 1)
			return
		}
	}
	fail(l.line, "a string is not closed")
}

// unescape decodes Python's escapes, and leaves a backslash that starts none.
func (l *lexer) unescape(text string) string {
	var out strings.Builder
	for {
		before, after, _ := strings.Cut(text, `\`)
		if out.WriteString(before); after == "" {
			return out.String()
		}
		kind, code, size := phrase.Escape(after)
		switch {
		case after[0] == '\n':
			size = 1
		case kind == phrase.Broken || kind == phrase.PastUnicode:
			fail(l.line, "a string has a broken escape")
		default:
			out.WriteRune(code)
		}
		text = after[size:]
	}
}
