package jinja

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// maxHeight bounds Go's stack, which long chains of operators inside recursive macros would otherwise fill.
const maxHeight = 10_000

func (r *renderer) descend() {
	r.Step(1)
	if r.height++; r.height > maxHeight {
		builtin.Exceed(source.Nesting)
	}
}

func (r *renderer) eval(node syntax.Node) *value.Value {
	r.descend()
	v := r.evalNode(node)
	r.height--
	if r.mutates {
		return identifiable(v)
	}
	return v
}

func (r *renderer) evalAll(nodes []syntax.Node) []*value.Value {
	values := make([]*value.Value, len(nodes))
	for i, node := range nodes {
		if node == nil {
			values[i] = value.NewNull()
		} else {
			values[i] = r.eval(node)
		}
	}
	return values
}

func (r *renderer) evalNode(node syntax.Node) *value.Value {
	switch n := node.(type) {
	case *syntax.Const:
		return n.Value
	case *syntax.Name:
		return r.name(n.Name)
	case *syntax.List:
		list := &value.Value{Kind: value.List, Tuple: n.Tuple, Items: r.evalAll(n.Items)}
		r.Weigh(list)
		return list
	case *syntax.Dict:
		return r.Dict(r.evalAll(n.Keys), r.evalAll(n.Values))
	case *syntax.Index:
		return r.index(r.eval(n.Of), n)
	case *syntax.Slice:
		return r.Slice(r.eval(n.Of), r.evalAll(n.Bounds[:]))
	case *syntax.Call:
		return r.call(n, nil)
	case *syntax.Filter:
		if picked := r.selectByPrefix(n); picked != nil {
			return picked
		}
		return r.filter(n, r.eval(n.Input))
	case *syntax.Unary:
		if n.Op == "not" {
			return r.Not(r.truth(n.Operand))
		}
		return r.Sign(n.Op, r.eval(n.Operand))
	case *syntax.Binary:
		if n.Op == "and" || n.Op == "or" {
			return r.logic(n, r.eval)
		}
		return r.Binary(n.Op, r.eval(n.Left), r.eval(n.Right))
	case *syntax.Concat:
		return builtin.PastDefault(r.Concat(r.evalAll(n.Operands)...))
	case *syntax.Compare:
		if verdict := r.compareHost(n); verdict != nil {
			return verdict
		}
		return r.compare(r.eval(n.Operands[0]), n.Ops, n.Operands[1:])
	case *syntax.Conditional:
		return r.conditional(n)
	case *syntax.Capture:
		return r.captureBlock(n)
	default:
		return value.NewInvalid("a statement stands where an expression should", nil)
	}
}

func (r *renderer) name(name string) *value.Value {
	v := r.current(r.variable(r.scope, name))
	if v.Kind == value.Undefined && isGlobal(name) {
		return r.global(name)
	}
	return v
}

func (r *renderer) index(of *value.Value, n *syntax.Index) *value.Value {
	key := r.eval(n.Key)
	if n.Dotted {
		return r.Attribute(of, key)
	}
	return r.Index(of, key)
}

func (r *renderer) filter(n *syntax.Filter, input *value.Value) *value.Value {
	args, unspread := r.arguments(n.Args)
	switch {
	case unspread != nil:
		return r.Opaque(unspread.Reason(), append(args.All(), input, unspread)...)
	case n.Test:
		return r.Test(n.Name, input, args)
	default:
		result := r.Filter(n.Name, input, args)
		r.madeObjects = r.madeObjects || !input.Known() && slices.ContainsFunc(result.Alternatives(), builtin.SelectsObjects)
		return r.markVerbatim(n.Name, result)
	}
}

func (r *renderer) captureBlock(n *syntax.Capture) (text *value.Value) {
	r.within(r.newScope(r.scope), func() {
		text = r.filterChain(n.Filter, r.capture(func() { r.run(n.Body) }))
	})
	return text
}

func (r *renderer) filterChain(chain syntax.Node, input *value.Value) *value.Value {
	if filter, ok := chain.(*syntax.Filter); ok {
		return r.filter(filter, r.filterChain(filter.Input, input))
	}
	return input
}

// truth evaluates a condition to a Bool, or to something that is not known.
func (r *renderer) truth(node syntax.Node) *value.Value {
	n, ok := node.(*syntax.Binary)
	if !ok || n.Op != "and" && n.Op != "or" {
		return r.Truth(r.eval(node))
	}
	r.descend()
	truth := r.logic(n, r.truth)
	r.height--
	return r.Truth(truth)
}

// logic is "and" or "or".
func (r *renderer) logic(n *syntax.Binary, eval func(syntax.Node) *value.Value) *value.Value {
	return r.shortCircuit(eval(n.Left), n.Op == "or", func() *value.Value { return eval(n.Right) })
}

// shortCircuit gives left if its truth is stopOn, and otherwise what right gives.
func (r *renderer) shortCircuit(left *value.Value, stopOn bool, right func() *value.Value) *value.Value {
	truth := r.Truth(left)
	if truth.Known() && truth.Bool == stopOn {
		return left
	}
	if truth.Known() {
		return r.Chosen(right(), truth.Marks)
	}
	var other *value.Value
	result := r.branches(truth, 2, func(way int) *value.Value {
		if way == 0 {
			return r.stoppingWith(left, stopOn)
		}
		other = right()
		return other
	})
	// "unknown and false" is false. "unknown or true" is true, unless the unknown may have text of its own to give.
	if other.Kind == value.Bool && other.Bool == stopOn && !builtin.Failed(truth) && (!stopOn || len(r.Marks(left).Flowing()) == 0) {
		return other
	}
	return result
}

// stoppingWith narrows v to what it may be when its truth is stopOn.
func (r *renderer) stoppingWith(v *value.Value, stopOn bool) *value.Value {
	var possible []*value.Value
	for _, alternative := range v.Alternatives() {
		if truth := r.Truth(alternative); !truth.Known() || truth.Bool == stopOn {
			possible = append(possible, alternative)
		}
	}
	if len(possible) == 0 || len(possible) == len(v.Alternatives()) {
		return v
	}
	return r.Either(v.Reason(), v.Marks, possible...)
}

func (r *renderer) compare(left *value.Value, operators []string, operands []syntax.Node) *value.Value {
	right := r.eval(operands[0])
	verdict := r.Compare(operators[0], left, right)
	if len(operators) == 1 {
		return verdict
	}
	return r.shortCircuit(verdict, false, func() *value.Value { return r.compare(right, operators[1:], operands[1:]) })
}

func (r *renderer) conditional(n *syntax.Conditional) *value.Value {
	outcome := func(holds bool) *value.Value {
		switch {
		case holds:
			return r.eval(n.Then)
		case n.Else != nil:
			return r.eval(n.Else)
		default:
			return builtin.Blank()
		}
	}
	truth := r.truth(n.Test)
	if truth.Known() {
		return r.Chosen(outcome(truth.Bool), truth.Marks)
	}
	return r.branches(truth, 2, func(way int) *value.Value { return outcome(way == 0) })
}
