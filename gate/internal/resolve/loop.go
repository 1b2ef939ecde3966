package resolve

import (
	"iter"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// turns yields the scope of each loop item, or the scope itself for a task with no loop.
func (s *Scope) turns(outcome *outcome) iter.Seq[*Scope] {
	return func(yield func(*Scope) bool) {
		if s.Task.Loop == nil {
			yield(s)
			return
		}
		list := s.loopList()
		items, truth := loopItems(list.Value)
		outcome.looped, outcome.unevaluated = true, truth == Maybe
		// What is in the items does not decide whether the task runs. Only the list itself does.
		shape := *list
		if list.Value.Kind == value.List {
			shape.Value = value.NewNull().With(list.Value.Marks)
		}
		guards := s.decide(Looping, truth, &shape)
		s.turnCount = len(items)
		if s.isCounted() && !s.Run.expect(len(items)*max(1, s.frame.repeats/2), s.Task.Pos) {
			return
		}
		for i, item := range items {
			if s.Run.err != nil || s.isCounted() && !s.Run.spend(s.Task.Pos) {
				return
			}
			turn := s.withLocals(s.loopVariables(items, i, item), Binding{Causes: []*Reading{list}})
			if !yield(turn.guarded(guards...)) {
				return
			}
		}
	}
}

// breaks reports whether break_when surely ends the loop after this turn.
func (s *Scope) breaks() bool {
	written := playbook.AsList(s.Task.Keywords.Get("loop_control").Get("break_when"))
	if len(written) == 0 || s.Task.Keywords.Get("register") != nil {
		return false
	}
	guards, holds := s.view().test(conditions(written))
	return holds && allSure(guards)
}

func (s *Scope) loopList() *Reading {
	loop := s.Task.Loop
	if loop.Lookup == "" {
		return s.Evaluate("loop", loop.Terms)
	}
	reading := &Reading{Name: "with_" + loop.Lookup, Written: loop.Terms, Pos: loop.Terms.Pos}
	s.within(reading, func() *value.Value {
		return s.expand(reading.Name, loop.Terms).Apply(func(terms *value.Value) *value.Value {
			call := jinja.LookupCall{Plugin: value.NewString(loop.Lookup), Terms: playbook.AsList(terms), Line: int(loop.Terms.Pos.Line)}
			if terms.Kind != value.List {
				return s.lookup(call)
			}
			return s.lookup(call).With(terms.Marks)
		})
	})
	return reading
}

// loopItems gives every item that a list may have. One that is not known has one unknown item.
func loopItems(list *value.Value) ([]*value.Value, Truth) {
	if list.Kind == value.List {
		if len(list.Items) == 0 {
			return nil, No
		}
		items := make([]*value.Value, len(list.Items))
		for i, item := range list.Items {
			items[i] = item.With(list.Marks)
		}
		return items, Yes
	}
	var items []*value.Value
	for _, one := range list.Alternatives() {
		if one.Kind != value.List {
			one = value.NewList(value.NewUnknown(reasonOf(one), one.AllMarks()))
		}
		for _, item := range one.Items {
			items = append(items, item.With(list.Marks.As(value.Choice)))
		}
	}
	return items, Maybe
}

func reasonOf(v *value.Value) string {
	switch v.Kind {
	case value.Unknown, value.Invalid:
		return v.Text
	case value.Undefined:
		return "the undefined " + v.Text
	}
	return "a loop over something that is not a list"
}

func (s *Scope) loopVariables(items []*value.Value, index int, item *value.Value) *value.Mapping {
	control := s.Task.Keywords.Get("loop_control")
	name := func(key, fallback string) *value.Value {
		if written := control.Get(key); written != nil {
			return value.NewString(s.Evaluate(key, written).Value.Str()).At(written.Pos)
		}
		return value.NewString(fallback).At(s.Task.Loop.Terms.Pos)
	}
	variables := value.NewMapping(2)
	variables.Set(name("loop_var", "item"), item)
	variables.Put("ansible_loop_var", name("loop_var", "item"))
	if control.Get("index_var") != nil {
		variables.Set(name("index_var", ""), value.NewInt(int64(index)))
	}
	if s.Flag(control.Get("extended"), No) != No {
		variables.Put("ansible_loop", extendedLoop(items, index))
	}
	return variables
}

func extendedLoop(items []*value.Value, index int) *value.Value {
	loop := value.NewMapping(10)
	left := len(items) - index
	for _, count := range []struct {
		name string
		n    int
	}{{"index", index + 1}, {"index0", index}, {"revindex", left}, {"revindex0", left - 1}, {"length", len(items)}} {
		loop.Put(count.name, value.NewInt(int64(count.n)))
	}
	loop.Put("first", value.NewBool(index == 0))
	loop.Put("last", value.NewBool(left == 1))
	loop.Put("allitems", value.NewList(items...))
	if index > 0 {
		loop.Put("previtem", items[index-1])
	}
	if left > 1 {
		loop.Put("nextitem", items[index+1])
	}
	return value.NewMap(loop)
}
