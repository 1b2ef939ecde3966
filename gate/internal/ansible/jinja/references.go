package jinja

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Use is what becomes of a variable, after its path and its filters.
type Use uint8

// The uses.
const (
	// UseOther is an argument, an element and the like.
	UseOther Use = iota
	// UseTruth is if, not, and, or, a whole condition, ternary, or a comparison with a boolean.
	UseTruth
	// UseWhole is the template's only output.
	UseWhole
	// UseText is written among other text.
	UseText
	// UseCompared is an operand of a comparison, or is sought with "in".
	UseCompared
	// UseTested is the subject of a test, such as "is defined".
	UseTested
	// UseIterated is what a loop goes over, and UseSearched what "in" searches.
	UseIterated
	UseSearched
	// UseNumber is a bound of a slice or a range, an operand of arithmetic, or is set against a number.
	UseNumber
)

// Reference is one mention of a free variable.
type Reference struct {
	Name string
	// Path holds the constant keys after the name.
	Path []string
	Line int
	// Filters are the short names of those applied straight to it, in order. A ternary ends them, as UseTruth.
	Filters []string
	Use     Use
	// Default is the first constant text that those filters fall back on, if any.
	Default string
}

// AllowsAbsence is true of a reference that tests the name, or gives it a default.
func (r Reference) AllowsAbsence() bool {
	return r.Use == UseTested || slices.Contains(r.Filters, "default") || slices.Contains(r.Filters, "d")
}

// References returns every mention of a variable that the template may not have set itself.
func (t *Template) References() []Reference {
	t.referencesOnce.Do(func() {
		finder := referenceFinder{bound: map[string]int{}}
		if t.condition != nil {
			finder.expression(t.condition, UseTruth)
		} else {
			finder.body(t.tree.Body, outputUse(t.tree.Body))
		}
		if t.references = finder.found; t.isValue {
			t.references = append(t.references, nestedReferences(t.tree.Body)...)
		}
	})
	return t.references
}

// nestedReferences are those in Jinja that a template writes. Before 2.19, set_fact and loops have that filled in again.
func nestedReferences(body []syntax.Node) (found []Reference) {
	syntax.Walk(body, func(node syntax.Node) {
		text, constant := syntax.ConstantString(node)
		if !constant || !Contains(text) {
			return
		}
		if nested, err := Parse(text); err == nil {
			for _, reference := range nested.References() {
				reference.Use, reference.Line = UseTested, node.Line()
				found = append(found, reference)
			}
		}
	})
	return found
}

// outputUse is UseWhole if at most one thing is written on any way through body.
func outputUse(body []syntax.Node) Use {
	if mostWrites(body) > 1 {
		return UseText
	}
	return UseWhole
}

func mostWrites(body []syntax.Node) (count int) {
	for _, node := range body {
		switch n := node.(type) {
		case *syntax.Set, *syntax.Do, *syntax.Macro, *syntax.Import, *syntax.Jump:
		case *syntax.If:
			count += max(mostWrites(n.Then), mostWrites(n.Else))
		case *syntax.With:
			count += mostWrites(n.Body)
		case *syntax.For:
			count += 2 * min(1, mostWrites(n.Body)+mostWrites(n.Else))
		default:
			count++
		}
	}
	return count
}

type referenceFinder struct {
	found []Reference
	// names is the stack of what is surely set, and bound counts each name in it.
	names []string
	bound map[string]int
}

func (f *referenceFinder) declare(names ...string) {
	for _, name := range names {
		f.names = append(f.names, name)
		f.bound[name]++
	}
}

// scoped runs visit, and forgets and returns the names that it declared.
func (f *referenceFinder) scoped(visit func()) []string {
	outer := len(f.names)
	visit()
	declared := slices.Clone(f.names[outer:])
	for _, name := range declared {
		f.bound[name]--
	}
	f.names = f.names[:outer]
	return declared
}

func (f *referenceFinder) target(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Name:
		f.declare(n.Name)
	case *syntax.List:
		for _, item := range n.Items {
			f.target(item)
		}
	case *syntax.Index:
		f.expression(n.Of, UseOther)
	}
}

func (f *referenceFinder) body(nodes []syntax.Node, written Use) {
	for _, node := range nodes {
		f.statement(node, written)
	}
}

func (f *referenceFinder) inner(nodes []syntax.Node, written Use, names ...string) []string {
	return f.scoped(func() {
		f.declare(names...)
		f.body(nodes, written)
	})
}

func (f *referenceFinder) statement(node syntax.Node, written Use) {
	switch n := node.(type) {
	case *syntax.Output:
		f.expression(n.Value, written)
	case *syntax.If:
		f.ifStatement(n, written)
	case *syntax.For:
		f.forStatement(n)
	case *syntax.Set:
		f.expression(n.Value, UseOther)
		f.target(n.Target)
	case *syntax.Macro:
		f.declare(n.Name)
		f.macro(n)
	case *syntax.CallBlock:
		f.expression(n.Call, UseOther)
		f.macro(n.Caller)
	case *syntax.With:
		f.expressions(n.Values, UseOther)
		f.scoped(func() {
			f.target(&syntax.List{Items: n.Targets})
			f.body(n.Body, written)
		})
	case *syntax.Import:
		f.expression(n.Template, UseOther)
		f.declare(n.Alias)
		for _, imported := range n.Names {
			f.declare(imported.Alias)
		}
	case *syntax.Block:
		f.inner(n.Body, UseText, "super", "self")
	default:
		f.expressions(syntax.Children(node), UseOther)
	}
}

func (f *referenceFinder) ifStatement(n *syntax.If, written Use) {
	f.expression(n.Test, UseTruth)
	inThen := map[string]bool{}
	for _, name := range f.inner(n.Then, written) {
		inThen[name] = true
	}
	for _, name := range f.inner(n.Else, written) {
		if inThen[name] {
			f.declare(name)
		}
	}
}

func (f *referenceFinder) forStatement(n *syntax.For) {
	f.expression(n.Over, UseIterated)
	f.scoped(func() {
		f.target(n.Target)
		f.expression(n.Test, UseTruth)
		f.inner(n.Body, UseText, "loop")
	})
	f.inner(n.Else, UseText)
}

func (f *referenceFinder) macro(n *syntax.Macro) {
	f.scoped(func() {
		for _, param := range n.Params {
			f.expression(param.Value, UseOther)
			f.declare(param.Name)
		}
		f.inner(n.Body, UseText, "varargs", "kwargs", "caller")
	})
}

func (f *referenceFinder) expressions(nodes []syntax.Node, use Use) {
	for _, node := range nodes {
		f.expression(node, use)
	}
}

func (f *referenceFinder) expression(node syntax.Node, use Use) {
	switch n := node.(type) {
	case *syntax.Name, *syntax.Index, *syntax.Filter:
		f.chain(node, use)
	case *syntax.Call:
		f.call(n)
	case *syntax.Unary:
		f.expression(n.Operand, operandUse(n.Op))
	case *syntax.Binary:
		f.expression(n.Left, binaryUse(n.Op, n.Right))
		f.expression(n.Right, binaryUse(n.Op, n.Left))
	case *syntax.Slice:
		f.expression(n.Of, UseOther)
		f.expressions(n.Bounds[:], UseNumber)
	case *syntax.Concat:
		f.expressions(n.Operands, UseText)
	case *syntax.Compare:
		for i, operand := range n.Operands {
			f.expression(operand, comparedUse(n, i))
		}
	case *syntax.Conditional:
		f.expression(n.Then, use)
		f.expression(n.Test, UseTruth)
		f.expression(n.Else, use)
	case *syntax.Capture:
		f.inner(n.Body, UseText)
		f.expression(n.Filter, UseOther)
	default:
		f.expressions(syntax.Children(node), UseOther)
	}
}

func operandUse(operator string) Use {
	if operator == "not" || operator == "and" || operator == "or" {
		return UseTruth
	}
	return UseOther
}

// binaryUse allows for the operators that also join, repeat and format text.
func binaryUse(operator string, other syntax.Node) Use {
	if slices.Contains([]string{"-", "/", "//", "**"}, operator) || isNumber(other) && operandUse(operator) != UseTruth {
		return UseNumber
	}
	return operandUse(operator)
}

func isNumber(node syntax.Node) bool {
	literal, ok := node.(*syntax.Const)
	return ok && (literal.Value.Kind == value.Int || literal.Value.Kind == value.Float)
}

func comparedUse(n *syntax.Compare, position int) Use {
	if position > 0 && (n.Ops[position-1] == "in" || n.Ops[position-1] == "not in") {
		return UseSearched
	}
	for _, operand := range n.Operands[max(position-1, 0):min(position+2, len(n.Operands))] {
		if literal, ok := operand.(*syntax.Const); ok && literal.Value.Kind == value.Bool {
			return UseTruth
		} else if isNumber(operand) {
			return UseNumber
		}
	}
	return UseCompared
}

func (f *referenceFinder) call(n *syntax.Call) {
	switch callee := n.Callee.(type) {
	case *syntax.Name:
		if callee.Name == "range" {
			f.expressions(n.Args.Nodes(), UseNumber)
			return
		} else if !isGlobal(callee.Name) {
			f.chain(callee, UseOther)
		}
	case *syntax.Index:
		if methodName(n) == "get" && len(n.Args.Positional) > 0 {
			f.chain(&syntax.Index{Of: callee.Of, Key: n.Args.Positional[0]}, UseOther)
			f.expressions(n.Args.Nodes()[1:], UseOther)
			return
		}
		f.expression(callee.Of, UseOther)
		f.expression(callee.Key, UseOther)
	default:
		f.expression(callee, UseOther)
	}
	f.expressions(n.Args.Nodes(), UseOther)
}

// chain walks down subscripts, filters and tests to what they apply to.
func (f *referenceFinder) chain(node syntax.Node, use Use) {
	reference := Reference{Use: use}
	var later []syntax.Node
	for descending := true; descending; {
		switch n := node.(type) {
		case *syntax.Filter:
			reference.underFilter(n)
			node, later = n.Input, append(later, n.Args.Nodes()...)
		case *syntax.Index:
			reference.underKey(n.Key)
			node, later = n.Of, append(later, n.Key)
		default:
			descending = false
		}
	}
	if name, ok := node.(*syntax.Name); !ok {
		if len(reference.Filters)+len(reference.Path) > 0 {
			reference.Use = UseOther
		}
		f.expression(node, reference.Use)
	} else if f.bound[name.Name] == 0 {
		reference.Name, reference.Line = name.Name, name.Line()
		slices.Reverse(reference.Path)
		slices.Reverse(reference.Filters)
		f.found = append(f.found, reference)
	}
	f.expressions(later, UseOther)
}

func (r *Reference) underFilter(n *syntax.Filter) {
	if r.Path != nil {
		*r = Reference{Use: UseOther}
	}
	switch name := builtin.ShortName(n.Name); {
	case n.Test && slices.Contains([]string{"true", "false", "truthy", "falsy"}, name) && n.Args.Nodes() == nil, !n.Test && name == "ternary":
		*r = Reference{Use: UseTruth}
	case n.Test:
		*r = Reference{Use: UseTested}
	default:
		if (name == "default" || name == "d") && len(n.Args.Positional) > 0 {
			text, _ := syntax.ConstantString(n.Args.Positional[0])
			r.Default = cmp.Or(text, r.Default)
		}
		r.Filters = append(r.Filters, name)
	}
}

func (r *Reference) underKey(key syntax.Node) {
	if literal, ok := key.(*syntax.Const); ok {
		r.Path = append(r.Path, literal.Value.Str())
	} else {
		*r = Reference{Use: UseOther}
	}
}
