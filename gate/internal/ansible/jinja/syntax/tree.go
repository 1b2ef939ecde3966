// Package syntax reads Jinja 3.1 into a syntax tree.
package syntax

import "github.com/vargate/vargate/gate/internal/ansible/value"

// Node is an expression or a statement. A tree is never changed once it is parsed.
type Node interface{ Line() int }

type at int

func (a at) Line() int { return int(a) }

// The expressions.
type (
	// Const is a literal string, number, boolean or none.
	Const struct {
		at
		Value *value.Value
	}
	// Name is a variable.
	Name struct {
		at
		Name string
	}
	// List is a list or a tuple.
	List struct {
		at
		Items []Node
		Tuple bool
	}
	// Dict is a map literal.
	Dict struct {
		at
		Keys, Values []Node
	}
	// Index is of[key], or of.key if Dotted.
	Index struct {
		at
		Of, Key Node
		Dotted  bool
	}
	// Slice is of[start:stop:step]. A bound that is left out is nil.
	Slice struct {
		at
		Of     Node
		Bounds [3]Node
	}
	// Call calls a function, method or macro.
	Call struct {
		at
		Callee Node
		Args   Args
	}
	// Filter is input | name(args), or input is name(args) if Test. Input is nil at the start of a block's filters.
	Filter struct {
		at
		Input Node
		Name  string
		Args  Args
		Test  bool
	}
	// Unary is not, - or +.
	Unary struct {
		at
		Op      string
		Operand Node
	}
	// Binary is arithmetic, "and" or "or".
	Binary struct {
		at
		Op          string
		Left, Right Node
	}
	// Concat is a chain of ~.
	Concat struct {
		at
		Operands []Node
	}
	// Compare is a chain of comparisons, with one operand more than it has operators.
	Compare struct {
		at
		Operands []Node
		Ops      []string
	}
	// Conditional is "then if test else otherwise". Else may be nil.
	Conditional struct {
		at
		Test, Then, Else Node
	}
)

// Args are the arguments of a call, filter or test.
type Args struct {
	Positional []Node
	Named      []Binding
	// Star and DoubleStar are *list and **map, or nil.
	Star, DoubleStar Node
}

// Binding is a keyword argument, or a parameter whose Value is its default or nil.
type Binding struct {
	Name  string
	Value Node
}

// The statements.
type (
	// Text is what stands between tags.
	Text struct {
		at
		Value *value.Value
	}
	// Output is {{ value }}, or the statement print.
	Output struct {
		at
		Value Node
		Print bool
	}
	// If holds an elif as the only statement of Else.
	If struct {
		at
		Test       Node
		Then, Else []Node
	}
	// For is a loop. Test may be nil.
	For struct {
		at
		Target, Over, Test Node
		Body, Else         []Node
		Recursive          bool
	}
	// Set assigns to a Name, a List of targets, or an Index on a namespace.
	Set struct {
		at
		Target, Value Node
	}
	// Capture is the body of a set or filter block, used as an expression. Filter may be nil.
	Capture struct {
		at
		Body   []Node
		Filter Node
	}
	// FilterBlock writes a filtered body.
	FilterBlock struct {
		at
		Capture *Capture
	}
	// Macro defines a macro.
	Macro struct {
		at
		Name   string
		Params []Binding
		Body   []Node
	}
	// CallBlock calls a macro and hands it Caller.
	CallBlock struct {
		at
		Call   *Call
		Caller *Macro
	}
	// With opens a scope. It also stands for autoescape, with no targets.
	With struct {
		at
		Targets, Values []Node
		Body            []Node
	}
	// Include writes another template.
	Include struct {
		at
		Template      Node
		IgnoreMissing bool
	}
	// Import binds another template as Alias, or some of its Names.
	Import struct {
		at
		Template Node
		Alias    string
		Names    []Imported
	}
	// Extends hands over to a parent template.
	Extends struct {
		at
		Template Node
	}
	// Block is a part that a child template may replace.
	Block struct {
		at
		Name string
		Body []Node
	}
	// Do evaluates an expression and drops the result.
	Do struct {
		at
		Value Node
	}
	// Jump is break, or else continue.
	Jump struct {
		at
		Break bool
	}
)

// Imported is one name of a from statement.
type Imported struct{ Name, Alias string }

// Tree is a whole template.
type Tree struct {
	Body []Node
	// Header says that the source began with #jinja2:.
	Header bool
	// TrailingNewlines counts those that ended the source.
	TrailingNewlines int
}

// ConstantString returns the text of a string literal.
func ConstantString(node Node) (string, bool) {
	if literal, ok := node.(*Const); ok && literal.Value.Kind == value.String {
		return literal.Value.Text, true
	}
	return "", false
}
