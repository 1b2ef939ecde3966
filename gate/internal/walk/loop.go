package walk

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// turns calls visit for each loop item, or once for a task with no loop. It gives whether the loop ends there.
// With apart, each turn parts the class for itself, so that hosts which differ in one turn still share the others.
func (s cursor) turns(outcome *outcome, apart bool, visit func(cursor) (breaks vars.Truth)) {
	if s.Task.Loop == nil {
		visit(s)
		return
	}
	list := s.loopList()
	items, truth := loopItems(s.Stored(list))
	if isNoList(list) && !s.IsConditional() {
		s.WouldFail(source.Errorf(list.Pos, "Ansible would fail here: the loop is over a %s, and not a list", list.Value.Kind))
	}
	if list.Value.Kind == value.String && !list.InDoubt() && list.Unsteady == vars.Steady && !s.focus.Exact {
		// A verdict goes on with the text as the one item. An unknown item could name every file of the repo.
		items, truth = loopItems(value.NewList(s.Stored(list)))
	}
	outcome.looped, outcome.unevaluated = true, truth == vars.Maybe
	// What is in the items does not decide whether the task runs. Only the list itself does.
	shape := list
	if list.Value.Kind == value.List {
		shape = list.Holding(value.NewNull().With(list.Value.Marks))
	}
	guards := s.Decide(vars.Looping, truth, shape)
	if len(items) == 0 && list.Unsteady != vars.Steady && list.Value.Kind == value.List {
		items = s.fallbackItems(list)
		outcome.unevaluated, outcome.onStandby = len(items) > 0, len(items) > 0 && !list.InDoubt()
	}
	s.turnCount = len(items)
	if s.IsCounted() && !s.expect(len(items)*max(1, s.Frame.Repeats/2), s.Task.Pos) {
		return
	}
	round := func(bool) {
		var unlessBroken []*vars.Guard
		for i := range items {
			if s.Run.Err != nil || s.IsCounted() && !s.spend(s.Task.Pos) {
				return
			}
			turn := s.moved(s.WithLocals(s.loopVariables(items, i, truth == vars.Yes), list)).guarded(guards...).guarded(unlessBroken...)
			if turn.turnIndex = i; apart && s.Hosts().Len() > 1 {
				turn.each(func(one cursor) { visit(one) })
			} else if breaks := visit(turn); breaks == vars.Yes {
				return
			} else if breaks == vars.Maybe && unlessBroken == nil {
				unlessBroken, outcome.unevaluated = []*vars.Guard{vars.Unsure(value.Outcome.Because("whether break_when has ended the loop"))}, true
			}
		}
	}
	if truth == vars.Maybe && (s.Task.Plugin().Is(catalogue.Steers) || s.readsOwnResult()) {
		s.anyNumberOfTurns(round, s.Set)
	} else {
		round(false)
	}
}

func isNoList(list *vars.Reading) bool {
	return list.Value.Known() && list.Value.Kind != value.List && !list.InDoubt()
}

// anyNumberOfTurns walks a loop whose turns only a run can count. A variable that one turn reads and then sets may
// hold anything in a later one: doubt is handed a write that says so, and the walk goes round again.
func (s cursor) anyNumberOfTurns(round func(again bool), doubt func(vars.Write)) {
	turns := s.Run.StartTurns()
	defer s.Run.EndTurns()
	for again := false; s.Run.Err == nil; again = true {
		s.untilSettled(s.Task.Pos, func(settling bool) {
			turns.Next()
			round(again || settling)
		})
		carried := turns.NewlyCarried()
		if len(carried) == 0 {
			return
		}
		for _, w := range carried {
			doubt(w)
		}
	}
}

// turnsStandAlone is true of a loop in which no turn reads or keeps what another has done.
// Its own keywords must not tell hosts apart after the first turn has.
func (s cursor) turnsStandAlone() bool {
	control := s.Task.Keywords.Get("loop_control")
	return s.Task.Loop != nil && s.Task.Keywords.Get("register") == nil && !s.Task.Plugin().Is(catalogue.Steers) && control.Get("break_when") == nil &&
		!slices.ContainsFunc(control.Entries(), func(entry value.Entry) bool { return entry.Key.Text != "label" && jinja.IsTemplate(entry.Value) })
}

// breaks gives whether break_when ends the loop after this turn.
func (s cursor) breaks() vars.Truth {
	written := playbook.AsList(s.Task.Keywords.Get("loop_control").Get("break_when"))
	if len(written) == 0 {
		return vars.No
	}
	guards, holds := s.testResult(written)
	if !holds {
		return vars.No
	}
	for _, guard := range guards {
		if guard.Truth == vars.Yes {
			s.Decide(vars.Omitting, vars.No, guard.Reading)
		}
	}
	if vars.AllSure(vars.Unless(guards)) {
		return vars.Yes
	}
	return vars.Maybe
}

func (s cursor) loopList() *vars.Reading {
	if loop := s.Task.Loop; loop.Lookup != "" {
		return s.LoopLookup(loop)
	}
	return s.Evaluate("loop", s.Task.Loop.Terms)
}

// fallbackItems are those that an empty list may have in a run that goes otherwise.
func (s cursor) fallbackItems(list *vars.Reading) []*value.Value {
	if s.Task.Loop.Lookup == "first_found" || list.Unsteady == vars.ByUnseenSetter {
		items, _ := loopItems(s.moved(s.AfterFailure()).loopList().Value)
		return items
	}
	return []*value.Value{value.GiveUp(cmp.Or(list.Doubt, value.Outcome.Because("what the run has done by then")), list.Value)}
}

// loopItems gives every item that a list may have. One that is not known has one unknown item.
func loopItems(list *value.Value) ([]*value.Value, vars.Truth) {
	if list.Kind == value.List {
		if len(list.Items) == 0 {
			return nil, vars.No
		}
		items := make([]*value.Value, len(list.Items))
		for i, item := range list.Items {
			items[i] = item.With(list.Marks)
		}
		return items, vars.Yes
	}
	var items []*value.Value
	for _, one := range list.Alternatives() {
		if one.Kind != value.List {
			one = value.NewList(value.GiveUp(reasonOf(one), one.Forced()).MadeOf(one))
		}
		earlier := items
		for _, item := range one.Items {
			// Lists that grow out of one another have most of their items in common.
			if !slices.ContainsFunc(earlier, func(known *value.Value) bool { return value.Interchangeable(known, item) }) {
				items = append(items, item)
			}
		}
	}
	for i, item := range items {
		items[i] = item.With(list.Marks.As(value.Choice))
	}
	return items, vars.Maybe
}

func reasonOf(v *value.Value) value.Reason {
	switch v.Kind {
	case value.Unknown, value.Invalid:
		return v.Reason()
	case value.Undefined:
		return value.Fails.Because("the undefined " + v.Text)
	default:
		return value.Fails.Because("a loop over something that is not a list")
	}
}

// loopVariables are those of one turn. counted says that the items are just those of the run.
func (s cursor) loopVariables(items []*value.Value, index int, counted bool) *value.Mapping {
	control := s.Task.Keywords.Get("loop_control")
	name := func(key, fallback string) *value.Value {
		if written := control.Get(key); written != nil {
			chosen := s.Evaluate(key, written).Value
			if !chosen.Known() {
				s.Run.Gap(written.Pos, value.InVarsFile, value.RunTimeName.Because("a loop sets a variable whose name only a run can tell"), true)
			}
			return value.NewString(chosen.Str()).At(written.Pos)
		}
		return value.NewString(fallback).At(s.Task.Loop.Terms.Pos)
	}
	variables := value.NewMapping(2)
	variables.Set(name("loop_var", "item"), items[index])
	variables.Put("ansible_loop_var", vars.Freeze(name("loop_var", "item")))
	uncounted := value.Outcome.Because("the place of a turn in a loop that only a run can count")
	if control.Get("index_var") != nil && counted {
		variables.Set(name("index_var", ""), value.NewInt(int64(index)))
	} else if control.Get("index_var") != nil {
		variables.Set(name("index_var", ""), value.GiveUp(uncounted))
	}
	if s.Flag(control.Get("extended"), vars.No) == vars.No {
		return variables
	}
	loop := extendedLoop(items, index)
	if !counted {
		loop = loop.Rewrite(func(*value.Value) *value.Value { return value.GiveUp(uncounted) })
		for _, key := range []string{"allitems", "previtem", "nextitem"} {
			loop.Map.Put(key, value.GiveUp(uncounted, items...))
		}
	}
	variables.Put("ansible_loop", loop)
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
