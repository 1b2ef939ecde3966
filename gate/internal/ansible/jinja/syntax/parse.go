package syntax

import (
	"fmt"
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

// Error is a template that Jinja would reject. Its message never quotes the template.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("line %d of the template: %s", e.Line, e.Message) }

// Escapes says what a backslash means in a string literal between {{ and }}. In a statement it always escapes.
type Escapes bool

// Ansible keeps backslashes in a variable's value, and decodes them in a template file.
const (
	KeepBackslashes   Escapes = false
	DecodeBackslashes Escapes = true
)

// Parse reads a template. The error is an *Error or a *source.LimitError.
func Parse(text string, escapes Escapes) (tree *Tree, err error) {
	defer catch(&err)
	lex := lexer{dialect: defaultDialect, line: 1, escapes: escapes}
	tree = &Tree{Header: strings.HasPrefix(text, HeaderPrefix)}
	if tree.Header {
		text, lex.line = lex.readHeader(text), 2
	}
	tree.TrailingNewlines = len(text) - len(strings.TrimRight(text, "\n"))
	if lex.rest = unixLines(text); !lex.keepTrailingNewline {
		lex.rest = strings.TrimSuffix(lex.rest, "\n")
	}
	lex.template()
	p := parser{tokens: lex.finish()}
	tree.Body, _ = p.body()
	return tree, nil
}

// ParseExpression reads an expression with no braces around it.
func ParseExpression(text string, escapes Escapes) (node Node, err error) {
	defer catch(&err)
	lex := lexer{dialect: defaultDialect, line: 1, escapes: escapes, rest: unixLines(text)}
	lex.tag(tagBare)
	p := parser{tokens: lex.finish()}
	node = p.expression()
	p.expectKind(tokenEOF)
	return node, nil
}

func unixLines(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// stop carries an error up the recursive descent, to catch.
type stop struct{ err error }

func fail(line int, message string) { panic(stop{&Error{Line: line, Message: message}}) }

func exceed(limit source.Limit) { panic(stop{limit.Exceeded(source.Pos{})}) }

func catch(err *error) {
	switch thrown := recover().(type) {
	case nil:
	case stop:
		*err = thrown.err
	default:
		panic(thrown)
	}
}
