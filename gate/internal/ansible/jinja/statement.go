package jinja

import (
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// jump says how a body ended.
type jump uint8

const (
	noJump jump = iota
	continueLoop
	breakLoop
)

func (r *renderer) run(body []syntax.Node) jump {
	for _, node := range body {
		r.descend()
		ended := r.statement(node)
		if r.height--; ended != noJump {
			return ended
		}
	}
	return noJump
}

func (r *renderer) statement(node syntax.Node) jump {
	switch n := node.(type) {
	case *syntax.Text:
		r.write(n.Value)
	case *syntax.Output:
		r.write(r.eval(n.Value))
	case *syntax.If:
		return r.choose(r.truth(n.Test), func() jump { return r.run(n.Then) }, func() jump { return r.run(n.Else) })
	case *syntax.For:
		r.loop(n, r.eval(n.Over), 0)
	case *syntax.Set:
		r.assign(r.scope, n.Target, r.eval(n.Value))
	case *syntax.Do:
		r.writeFailure(r.eval(n.Value))
	case *syntax.FilterBlock:
		r.write(r.eval(n.Capture))
	case *syntax.Macro:
		r.bind(r.scope, n.Name, r.macro(n))
	case *syntax.CallBlock:
		r.write(r.call(n.Call, r.macro(n.Caller)))
	case *syntax.With:
		return r.with(n)
	case *syntax.Include:
		r.write(r.include(n))
	case *syntax.Import:
		r.importNames(n)
	case *syntax.Extends:
		r.parent = r.eval(n.Template)
		r.kept, r.out.pieces = r.out.pieces, nil
	case *syntax.Block:
		r.block(n)
	case *syntax.Jump:
		if n.Break {
			return breakLoop
		}
		return continueLoop
	}
	return noJump
}

// writeFailure lets a value that is otherwise dropped fail the template.
func (r *renderer) writeFailure(v *value.Value) {
	if v.Kind == value.Invalid {
		r.write(v)
	}
}

// choose runs one of two bodies, or both if the truth is not known.
func (r *renderer) choose(truth *value.Value, bodies ...func() jump) jump {
	if truth.Known() {
		r.steeredBy(truth.Marks)
		body, first := bodies[1], len(r.out.pieces)
		if truth.Bool {
			body = bodies[0]
		}
		ended := body()
		if written := r.out.pieces; len(written) == first+1 && written[first].SpellsSwitch() {
			// It is another way to write "yes if a else no".
			written[first] = r.Chosen(written[first], truth.Marks.From(value.FromOverride))
		}
		return ended
	}
	var ended [2]jump
	var unsure *value.Value
	before := r.unsureJump
	written := r.branches(truth, 2, func(way int) *value.Value {
		text := r.capture(func() { ended[way] = bodies[way]() })
		if r.unsureJump != before {
			unsure, r.unsureJump = r.unsureJump, before
		}
		return text
	})
	r.write(written)
	if ended[0] != ended[1] {
		unsure = value.NewUnknown(truth.Reason(), truth.Marks)
		r.taint(unsure.Reason(), truth.Marks)
	}
	if unsure != nil {
		r.unsureJump = unsure
	}
	return min(ended[0], ended[1])
}

func (r *renderer) with(n *syntax.With) (ended jump) {
	inner := r.newScope(r.scope)
	for i, target := range n.Targets {
		r.assign(inner, target, r.eval(n.Values[i]))
	}
	r.within(inner, func() { ended = r.run(n.Body) })
	return ended
}

func (r *renderer) assign(s *scope, target syntax.Node, v *value.Value) {
	switch t := target.(type) {
	case *syntax.Name:
		r.bind(s, t.Name, v)
	case *syntax.List:
		for i, item := range t.Items {
			r.assign(s, item, r.Apply(v, func(one *value.Value) *value.Value { return r.unpack(one, i, len(t.Items)) }))
		}
	case *syntax.Index:
		attribute, _ := syntax.ConstantString(t.Key)
		r.write(r.eachWay(r.eval(t.Of), func(holder *value.Value) *value.Value {
			if space, ok := holder.Object.(*namespace); ok {
				r.bind(space.attributes, attribute, v)
				return value.NewNull()
			}
			return value.NewInvalid("an attribute is set on something that is no namespace", r.Marks(v))
		}))
	}
}

func (r *renderer) unpack(v *value.Value, position, count int) *value.Value {
	if v = v.Forced(); !v.Known() {
		return r.Element(v)
	}
	items, ok := r.Items(r.Shuffled(v))
	if !ok || len(items) != count {
		return value.NewInvalid("a value does not unpack into that many names", r.Marks(v))
	}
	return r.Chosen(items[position], v.Marks)
}
