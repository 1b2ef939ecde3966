package walk

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// includes gathers the classes that include the same thing in the same way, so that it is walked once for them all.
type includes struct {
	list  []*include
	byKey map[string]*include
	// turns counts each class's includes so far, which keeps the turns of a loop in order.
	turns map[*vars.Class]int
}

type include struct {
	turn int
	// isChoice says that only a run can tell which file or role is meant.
	isChoice bool
	scopes   []cursor
	compile  func(c *compiler, f *vars.Frame) []*node
}

func (all *includes) add(s cursor, isChoice bool, key string, compile func(*compiler, *vars.Frame) []*node) {
	turn := all.turns[s.Class]
	lazy.Put(&all.turns, s.Class, turn+1)
	key = fmt.Sprintln(turn, key, vars.GuardsKey(s.Guards))
	if item, _ := s.Locals(); item != nil {
		key += fingerprint(value.NewMap(item))
	}
	if all.byKey[key] == nil {
		lazy.Put(&all.byKey, key, &include{turn: turn, isChoice: isChoice, compile: compile})
		all.list = append(all.list, all.byKey[key])
	}
	all.byKey[key].scopes = append(all.byKey[key].scopes, s)
}

// fingerprint is equal for values of which the gate knows the same.
func fingerprint(v *value.Value) string {
	text := v.Repr()
	v.Walk(func(part *value.Value) {
		switch {
		case part.Kind == value.Object:
			text += fmt.Sprintf("%p", part)
		case !part.Known():
			text += fmt.Sprint(part.Kind, strconv.Quote(part.Text), part.Marks, part.Parts, fingerprint(value.NewList(part.Items...)))
		}
	})
	return fmt.Sprint(text, v.AllMarks())
}

func (v *visit) includeTasks(s cursor) {
	name := s.fileArg()
	if name == nil {
		return
	}
	files, guards := s.chooseTaskFiles(name)
	for _, file := range files {
		v.includes.add(s.guarded(vars.Apart(guards)...), !name.Value.Known(), file, func(c *compiler, f *vars.Frame) []*node { return c.taskFile(file, f) })
	}
}

func (v *visit) includeRole(s cursor) {
	call, public := s.roleCall(), s.isPublic(false)
	isChoice := !call.name.Value.Known() || call.from["tasks"] != nil && !call.from["tasks"].Value.Known()
	v.includes.add(s, isChoice, fingerprint(call.name.Value)+call.identity, func(c *compiler, f *vars.Frame) []*node {
		f.AddCallerParams(s.Run, s.Frame.Role)
		for _, from := range call.from {
			c = c.under(s.Decide(vars.Choosing, sureIfKnown(from.Value), from))
		}
		nodes, uses := c.roles(call, f)
		c.publishIf(public, uses)
		return []*node{{frame: f, guards: c.Guards[len(s.Guards):], body: nodes}}
	})
}

// walk compiles and walks each include, and returns the hosts on which some task surely ran.
func (all *includes) walk(outer cursor) (ran []*inventory.HostSet) {
	slices.SortStableFunc(all.list, func(a, b *include) int { return cmp.Compare(a.turn, b.turn) })
	// Hosts that choose otherwise take their includes in an order that only a run can tell, so each may find what another changes.
	var chosen, again []*include
	for i, one := range all.list {
		before := outer.play.SharedChanges
		ran = append(ran, one.walk(outer, i+1 == len(all.list))...)
		if one.isChoice {
			if chosen = append(chosen, one); outer.play.SharedChanges != before {
				again = chosen
			}
		}
	}
	if len(again) > 0 && !outer.focus.Exact && outer.Hosts().Len() > 1 && outer.Run.GoesFurther() {
		for _, one := range again {
			one.walk(outer, true, vars.AfterFailure(value.Outcome.Because("the order in which hosts take their includes")))
		}
	}
	return ran
}

func (one *include) walk(outer cursor, isLast bool, guards ...*vars.Guard) (ran []*inventory.HostSet) {
	var classes []*inventory.HostSet
	for _, s := range one.scopes {
		classes = append(classes, s.Hosts())
	}
	hosts := inventory.Union(classes...)
	s := one.scopes[0].guarded(guards...)
	if hosts.Len() == outer.Hosts().Len() {
		hosts = outer.Hosts()
	} else if !isLast {
		s.othersFollow = true
	}
	c := s.compiler()
	nodes := one.compile(c, s.includeFrame())
	walk := func(again bool) {
		if again {
			c = s.compiler()
			nodes = one.compile(c, s.includeFrame())
		}
		for _, use := range *c.imported {
			s.play.Publish(use, s.Guards, s.over(hosts).leftAttempts())
		}
		ran = append(ran, s.over(hosts).nodes(nodes))
	}
	if s.loopsUnknown() || *c.recurses {
		s.anyNumberOfTurns(walk, func(w vars.Write) { s.Commit(w, hosts, true) })
	} else {
		walk(false)
	}
	return ran
}

// loopsUnknown is true of a task whose loop has turns that only a run can count.
func (s cursor) loopsUnknown() bool {
	return slices.ContainsFunc(s.Guards, func(guard *vars.Guard) bool {
		return guard.Kind == vars.Looping && guard.Truth == vars.Maybe && guard.Task == s.Task
	})
}

// includeFrame is what an include hands down: its vars and loop item as params, and its apply as a block would.
func (s cursor) includeFrame() *vars.Frame {
	task := s.Task
	f := s.Frame.Inner(task)
	f.AddIncludeParams(s.Run, task.Vars)
	f.AddIncludeParams(s.Run, legacyParams(task))
	if item, _ := s.Locals(); item != nil {
		f.Repeats = min(max(1, f.Repeats)*s.turnCount, source.RunSteps.Max)
		f.AddLoopItem(s.Scope)
	}
	apply := task.Args.Get("apply")
	if apply == nil || apply.Kind != value.Map {
		return f
	}
	node, err := playbook.NewNode(apply, apply.Map)
	s.Run.Fail(err)
	return s.over(nil).enclose(f, task, &node, node.Vars)
}
