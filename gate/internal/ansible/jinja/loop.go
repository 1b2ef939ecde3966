package jinja

import (
	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/syntax"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// loopState is the variable "loop".
type loopState struct {
	r     *renderer
	node  *syntax.For
	outer *scope
	depth int
	items []*value.Value
	index int
	// unsure is why the position in the loop is not known, if it is not.
	unsure *value.Value
	// last holds the arguments of the latest call of loop.changed.
	last *value.Value
}

func (r *renderer) loop(n *syntax.For, over *value.Value, depth int) {
	r.madeObjects = true
	over = over.Forced()
	if builtin.HasAlternatives(over) {
		r.write(r.eachWay(over, func(one *value.Value) *value.Value { return r.capture(func() { r.loop(n, one, depth) }) }))
		return
	}
	state := &loopState{r: r, node: n, outer: r.scope, depth: depth}
	unsureJump := r.unsureJump
	if items, ok := r.Items(over); ok {
		r.steeredBy(over.Marks)
		state.overKnown(items)
	} else if over.Known() {
		state.overUnknown(value.NewInvalid("a loop goes over a value of type "+over.Kind.String(), over.Marks))
	} else {
		state.overUnknown(over)
	}
	r.unsureJump = unsureJump
}

// admits is the truth of the loop's own condition for an item.
func (l *loopState) admits(item *value.Value) (truth *value.Value) {
	if l.node.Test == nil {
		return always
	}
	inner := l.r.newScope(l.outer)
	l.r.assign(inner, l.node.Target, item)
	l.r.within(inner, func() { truth = l.r.truth(l.node.Test) })
	return truth
}

var always = value.NewBool(true)

func (l *loopState) pass(item *value.Value) (ended jump) {
	l.r.Step(2)
	inner := l.r.newScope(l.outer)
	l.r.assign(inner, l.node.Target, item)
	l.r.bind(inner, "loop", value.NewObject(l))
	l.r.within(inner, func() { ended = l.r.run(l.node.Body) })
	return ended
}

func (l *loopState) otherwise() (ended jump) {
	l.r.within(l.r.newScope(l.outer), func() { ended = l.r.run(l.node.Else) })
	return ended
}

func stay() jump { return noJump }

func (l *loopState) overKnown(items []*value.Value) {
	var truths []*value.Value
	surelyRuns := false
	for _, item := range items {
		l.r.Step(1)
		truth := l.admits(item)
		if !truth.Known() {
			l.unsure = value.NewUnknown(truth.Reason(), l.r.Union(l.position().Marks, truth.Marks))
		} else if l.r.steeredBy(truth.Marks); !truth.Bool {
			continue
		}
		surelyRuns = surelyRuns || truth.Known()
		l.items, truths = append(l.items, item), append(truths, truth)
	}
	for l.index = range l.items {
		if l.r.choose(truths[l.index], func() jump { return l.pass(l.items[l.index]) }, stay) == breakLoop {
			break
		}
	}
	if len(l.items) == 0 {
		l.otherwise()
	} else if !surelyRuns {
		l.r.choose(l.unsure, stay, l.otherwise)
	}
}

func (l *loopState) position() *value.Value {
	if l.unsure != nil {
		return l.unsure
	}
	return value.NewInt(int64(l.index))
}

func (l *loopState) overUnknown(over *value.Value) {
	r := l.r
	item := r.Element(over)
	l.items, l.unsure = []*value.Value{item}, value.NewUnknown(over.Reason(), over.Marks.As(value.Choice))
	condition := l.unsure
	if builtin.Failed(over) {
		condition = builtin.PastDefault(r.FailLike(l.unsure, over))
	}
	r.write(r.branches(condition, 2, func(way int) *value.Value {
		if way == 1 {
			return r.capture(func() { l.otherwise() })
		}
		return l.anyPass(item)
	}))
}

// anyPass stands for one or more passes. What a pass changes is made unknown, and the pass is run again from
// there, since a later pass may take branches that the first does not.
func (l *loopState) anyPass(item *value.Value) (written *value.Value) {
	r := l.r
	widened := map[*cell]bool{}
	for turn := 1; ; turn++ {
		changes := r.tentatively(func() {
			written = r.capture(func() { r.choose(l.admits(item), func() jump { return l.pass(item) }, stay) })
		})
		settled := len(widened)
		if l.widen(changes, widened); settled == len(widened) {
			break
		}
		if turn == source.UnknownLoopTurns.Max {
			r.taint(value.PastCap(source.UnknownLoopTurns), r.Union(r.Marks(item), r.namedIn(l.node.Body)))
			break
		}
	}
	if written.Kind == value.Null {
		return written
	}
	// The hole stands for the passes after the first.
	return r.joined([]*value.Value{written, l.unsure})
}

func (l *loopState) widen(changes effects, widened map[*cell]bool) {
	r, marks := l.r, l.unsure.Marks
	for _, c := range changes.cells {
		marks = r.Union(marks, r.Marks(r.held(c), changes.after[c]))
	}
	for _, c := range changes.cells {
		widened[c] = true
		r.change(c, r.Undecided(l.unsure, r.held(c), value.NewUnknown(l.unsure.Reason(), marks)))
	}
}

// Get answers loop.index and the like.
func (l *loopState) Get(key *value.Value) *value.Value {
	number := func(n int) *value.Value { return value.NewInt(int64(n)) }
	switch key.Text {
	case "depth":
		return number(l.depth + 1)
	case "depth0":
		return number(l.depth)
	case "previtem":
		return l.neighbour(-1)
	case "nextitem":
		return l.neighbour(1)
	}
	if !key.Known() {
		return l.Whole()
	}
	if l.unsure != nil {
		return l.unsure
	}
	switch left := len(l.items) - l.index; key.Text {
	case "index":
		return number(l.index + 1)
	case "index0":
		return number(l.index)
	case "revindex":
		return number(left)
	case "revindex0":
		return number(left - 1)
	case "length":
		return number(len(l.items))
	case "first":
		return value.NewBool(l.index == 0)
	case "last":
		return value.NewBool(left == 1)
	default:
		return value.NewUndefined("an attribute of loop")
	}
}

func (l *loopState) neighbour(offset int) *value.Value {
	if l.unsure != nil {
		return l.r.Index(value.NewList(l.items...), l.unsure)
	}
	if i := l.index + offset; 0 <= i && i < len(l.items) {
		return l.items[i]
	}
	return value.NewUndefined("an element outside the loop")
}

// Whole has the marks of every item.
func (l *loopState) Whole() *value.Value {
	l.r.Enter()
	defer l.r.Leave()
	return l.r.Opaque(value.NotModelled.Because("the variable loop"), l.items...)
}

// call runs the body of a recursive loop over another sequence.
func (l *loopState) call(args builtin.Args, _ int) (written *value.Value) {
	if !l.node.Recursive || len(args.Positional) != 1 {
		return value.NewInvalid("a loop that is not recursive is called", l.r.Marks(args.All()...))
	}
	if l.unsure != nil && !args.Positional[0].Known() {
		return l.r.Opaque(l.unsure.Reason(), args.Positional[0])
	}
	l.r.Enter()
	defer l.r.Leave()
	l.r.within(l.outer, func() { written = l.r.capture(func() { l.r.loop(l.node, args.Positional[0], l.depth+1) }) })
	return written
}

func (l *loopState) method(name string, args builtin.Args) *value.Value {
	given := value.NewList(args.Positional...)
	switch {
	case name == "cycle" && len(given.Items) > 0:
		return l.r.Index(given, l.r.Binary("%", l.position(), value.NewInt(int64(len(given.Items)))))
	case name == "changed" && l.unsure == nil:
		last := l.last
		if l.last = given; last == nil {
			return always
		}
		return l.r.Compare("!=", last, given)
	default:
		return l.r.Opaque(value.NotModelled.Because("the method "+name+" of loop"), given, l.position())
	}
}
