package syntax

import (
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/source"
)

type tokenKind uint8

const (
	tokenEOF tokenKind = iota
	tokenText
	tokenOutput
	tokenStatement
	tokenEnd
	tokenName
	tokenOperator
	tokenString
	tokenInt
	tokenFloat
)

var tokenNames = [...]string{
	"the end of the template", "text", "the start of an expression", "the start of a statement", "the end of the tag",
	"a name", "an operator", "a string", "a number", "a number",
}

type token struct {
	text string
	line int32
	kind tokenKind
}

type tagKind uint8

const (
	tagBare tagKind = iota
	tagOutput
	tagStatement
	tagComment
	tagLineStatement
	tagLineComment
)

// lexer splits a template into text and tags. scan.go reads what is inside a tag.
type lexer struct {
	dialect
	escapes Escapes
	rest    string
	line    int
	// previous is the byte before rest, or 0 at the start.
	previous byte
	tokens   []token
}

func (l *lexer) emit(kind tokenKind, text string) {
	if l.tokens == nil {
		l.tokens = make([]token, 0, min(len(l.rest)/4+4, 256))
	}
	if len(l.tokens) >= source.TemplateSteps.Max {
		exceed(source.TemplateSteps)
	}
	l.tokens = append(l.tokens, token{kind: kind, text: text, line: int32(l.line)})
}

func (l *lexer) finish() []token {
	l.emit(tokenEOF, "")
	return l.tokens
}

func (l *lexer) advance(size int) {
	if size > 0 {
		l.line += strings.Count(l.rest[:size], "\n")
		l.previous, l.rest = l.rest[size-1], l.rest[size:]
	}
}

func (l *lexer) accept(prefix string) bool {
	found := strings.HasPrefix(l.rest, prefix)
	if found {
		l.advance(len(prefix))
	}
	return found
}

func trimSpace(text string) string { return strings.TrimLeftFunc(text, unicode.IsSpace) }

func (l *lexer) skipSpace() { l.advance(len(l.rest) - len(trimSpace(l.rest))) }

func (l *lexer) template() {
	for l.rest != "" {
		start, size, kind := l.nextTag()
		if size == 0 {
			l.text(l.rest)
			return
		}
		l.open(start, size, kind)
		switch {
		case kind == tagComment:
			l.comment()
		case kind == tagLineComment:
			comment, _, _ := strings.Cut(l.rest, "\n")
			l.advance(len(comment))
		case kind == tagOutput:
			l.emit(tokenOutput, "")
			l.tag(kind)
		case kind != tagStatement || !l.raw():
			l.emit(tokenStatement, "")
			l.tag(kind)
		}
	}
}

// nextTag finds the first opening delimiter, and the longest of those that start at one place.
func (l *lexer) nextTag() (start, size int, kind tagKind) {
	delimiters := [...]string{
		tagOutput: l.variableStart, tagStatement: l.blockStart, tagComment: l.commentStart,
		tagLineStatement: l.lineStatement, tagLineComment: l.lineComment,
	}
	for start = range len(l.rest) {
		for candidate := tagOutput; candidate <= tagLineComment; candidate++ {
			delimiter := delimiters[candidate]
			if len(delimiter) > size && delimiter[0] == l.rest[start] && strings.HasPrefix(l.rest[start:], delimiter) &&
				(candidate != tagLineStatement || l.startsLine(l.rest[:start])) {
				size, kind = len(delimiter), candidate
			}
		}
		if size > 0 {
			break
		}
	}
	return start, size, kind
}

func trimIndent(text string) string {
	return strings.TrimRightFunc(text, func(r rune) bool { return r != '\n' && unicode.IsSpace(r) })
}

// startsLine reports whether only blanks stand between the start of a line and the end of before.
func (l *lexer) startsLine(before string) bool {
	if before = trimIndent(before); before != "" {
		return strings.HasSuffix(before, "\n")
	}
	return l.previous == 0 || l.previous == '\n'
}

// open emits the text before a tag, less the white space that the tag removes, and steps into the tag.
func (l *lexer) open(start, size int, kind tagKind) {
	before, after := l.rest[:start], l.rest[start+size:]
	switch {
	case strings.HasPrefix(after, "-"):
		before, size = strings.TrimRightFunc(before, unicode.IsSpace), size+1
	case strings.HasPrefix(after, "+"):
		size++
	case kind >= tagLineStatement, kind != tagOutput && l.lstripBlocks && l.startsLine(before):
		before = trimIndent(before)
	}
	l.text(before)
	l.advance(start + size)
}

func (l *lexer) text(text string) {
	if text != "" {
		l.emit(tokenText, strings.ReplaceAll(text, "\n", l.newline))
	}
}

// closeBlock steps over the end of a statement or comment, with the white space that it removes.
func (l *lexer) closeBlock(end string) bool {
	if l.closeWith('+', end) {
		return true
	}
	if l.closeWith('-', end) {
		l.skipSpace()
		return true
	}
	closed := l.accept(end)
	if closed && l.trimBlocks {
		l.accept("\n")
	}
	return closed
}

func (l *lexer) closeWith(sign byte, end string) bool {
	found := l.rest != "" && l.rest[0] == sign && strings.HasPrefix(l.rest[1:], end)
	if found {
		l.advance(1 + len(end))
	}
	return found
}

func (l *lexer) closeUntrimmed(end string) bool {
	if l.closeWith('-', end) {
		l.skipSpace()
		return true
	}
	return l.accept(end)
}

func (l *lexer) closeLine() bool {
	after := trimSpace(l.rest)
	blank := l.rest[:len(l.rest)-len(after)]
	if after != "" {
		blank = blank[:strings.LastIndexByte(blank, '\n')+1]
	}
	l.advance(len(blank))
	return blank != "" || after == ""
}

func (l *lexer) comment() {
	end := strings.Index(l.rest, l.commentEnd)
	if end < 0 && l.rest != "" {
		fail(l.line, "a comment is not closed")
	}
	l.advance(end - 1)
	if !l.closeBlock(l.commentEnd) && end > 0 {
		l.advance(1)
		l.closeBlock(l.commentEnd)
	}
}

// raw reads a raw block, if the statement that was just opened starts one.
func (l *lexer) raw() bool {
	after, found := strings.CutPrefix(trimSpace(l.rest), "raw")
	if after = trimSpace(after); !found || !strings.HasPrefix(strings.TrimPrefix(after, "-"), l.blockEnd) {
		return false
	}
	l.advance(len(l.rest) - len(after))
	l.closeUntrimmed(l.blockEnd)
	for from := 0; l.rest != ""; from++ {
		next := strings.Index(l.rest[from:], l.blockStart)
		if next < 0 {
			fail(l.line, "a raw block is not closed")
		}
		from += next
		after, found = strings.CutPrefix(trimSpace(trimSign(l.rest[from+len(l.blockStart):])), "endraw")
		if after = trimSpace(after); found && strings.HasPrefix(trimSign(after), l.blockEnd) {
			l.open(from, len(l.blockStart), tagStatement)
			l.advance(len(l.rest) - len(after))
			l.closeBlock(l.blockEnd)
			break
		}
	}
	return true
}

func trimSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}
