// Package jinja reads and evaluates Jinja as ansible-core does, and follows where each value came from.
package jinja

import (
	"strings"
	"sync"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// SyntaxError is a template that Jinja would reject.
type SyntaxError = syntax.Error

// Template is immutable, and safe for concurrent use.
type Template struct {
	tree *syntax.Tree
	// condition is the whole of a template from ParseExpression.
	condition syntax.Node
	// isValue is true of a variable's value or a task's argument.
	isValue bool

	outlineOnce, referencesOnce, pathsOnce sync.Once
	paths                                  []Path
	outline                                outline
	references                             []Reference
}

// Env is what a template can reach outside itself.
type Env interface {
	// Variable is never nil: a name that nothing defines gives an Undefined.
	Variable(name string) *value.Value
	// Lookup answers lookup, query and q with the list of results, or with something that is not known.
	Lookup(call LookupCall) *value.Value
	// Include returns each template that the name in an include, import or extends may stand for.
	// unread is set if it may stand for another, and has the origins that such a one could write.
	Include(name *value.Value) (found []*Template, unread *value.Value)
}

// LookupCall is one call of a lookup plugin.
type LookupCall struct {
	Plugin  *value.Value
	Terms   []*value.Value
	Options *value.Mapping
	Line    int
	// Locals are the template's own variables at the call.
	Locals *value.Mapping

	// caller is the evaluation that pays for a PureLookup, and nil for a call that no template made.
	caller *renderer
}

// Contains reports whether Ansible would template text.
func Contains(text string) bool {
	return strings.IndexByte(text, '{') >= 0 && (strings.Contains(text, "{{") || strings.Contains(text, "{%") || strings.Contains(text, "{#")) ||
		strings.HasPrefix(text, syntax.HeaderPrefix)
}

// Parse reads a variable's value or a task's argument, where a backslash between {{ and }} stands for itself.
// The error is a *SyntaxError or a *source.LimitError.
func Parse(text string) (*Template, error) { return parse(text, syntax.KeepBackslashes) }

// ParseFile reads a template file, where a backslash in a string literal escapes.
func ParseFile(text string) (*Template, error) { return parse(text, syntax.DecodeBackslashes) }

func parse(text string, escapes syntax.Escapes) (*Template, error) {
	tree, err := syntax.Parse(text, escapes)
	if err != nil {
		return nil, err
	}
	return &Template{tree: tree, isValue: escapes == syntax.KeepBackslashes}, nil
}

// ParseExpression reads a condition, such as that of when.
func ParseExpression(text string) (*Template, error) {
	node, err := syntax.ParseExpression(text, syntax.DecodeBackslashes)
	if err != nil {
		return nil, err
	}
	return &Template{tree: &syntax.Tree{Body: []syntax.Node{node}}, condition: node}, nil
}

// IsTemplate reports whether v is text that Ansible would template.
func IsTemplate(v *value.Value) bool { return v.Kind == value.String && !v.Unsafe && Contains(v.Text) }

// Identifiers returns the words of a text that could be names.
func Identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
