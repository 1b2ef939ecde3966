package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// includes gathers the classes that include the same thing in the same way, so that it is walked once for them all.
type includes struct {
	list  []*include
	byKey map[string]*include
	// turns counts each class's includes so far, which keeps the turns of a loop in order.
	turns map[*Class]int
}

type include struct {
	turn    int
	scopes  []*Scope
	compile func(c *compiler, f *frame) []*step
}

func (all *includes) add(s *Scope, key string, compile func(*compiler, *frame) []*step) {
	turn := all.turns[s.class]
	remember(&all.turns, s.class, turn+1)
	key = fmt.Sprint(turn, key, signature(s.guards))
	if s.loop != nil {
		key += fingerprint(value.NewMap(s.loop.vars))
	}
	if all.byKey[key] == nil {
		remember(&all.byKey, key, &include{turn: turn, compile: compile})
		all.list = append(all.list, all.byKey[key])
	}
	all.byKey[key].scopes = append(all.byKey[key].scopes, s)
}

func fingerprint(v *value.Value) string {
	text := v.Repr()
	v.Walk(func(part *value.Value) {
		if !part.Known() {
			text += fmt.Sprintf("%p", part)
		}
	})
	return fmt.Sprint(text, v.AllMarks())
}

func (v *visit) includeTasks(s *Scope) {
	name := s.fileArg()
	if name == nil {
		return
	}
	files, guards := s.chooseFiles(name, s.taskDirs(), true)
	for _, file := range files {
		v.includes.add(s.guarded(apart(guards)...), file, func(c *compiler, f *frame) []*step { return c.taskFile(file, f) })
	}
}

func (v *visit) includeRole(s *Scope) {
	call, public := s.roleCall(), s.argFlag("public", false)
	v.includes.add(s, fingerprint(call.name.Value)+call.identity, func(c *compiler, f *frame) []*step {
		if caller := s.frame.role; caller != nil {
			f.includeParams = above(f.includeParams, c.paramsAgain(caller)...)
		}
		for _, from := range call.from {
			if from.Value.Known() {
				c = c.under(s.decide(Choosing, Yes, from))
			} else {
				c = c.under(s.decide(Choosing, Maybe, from))
			}
		}
		steps, uses := c.roles(call, f)
		if public {
			*c.imported = append(*c.imported, uses...)
		}
		return []*step{{frame: f, guards: c.guards[len(s.guards):], body: steps}}
	})
}

// walk compiles and walks each include, and returns the hosts on which some task surely ran.
func (all *includes) walk(outer *Scope) []*HostSet {
	slices.SortStableFunc(all.list, func(a, b *include) int { return cmp.Compare(a.turn, b.turn) })
	var ran []*HostSet
	for _, one := range all.list {
		var classes []*HostSet
		for _, s := range one.scopes {
			classes = append(classes, s.Hosts())
		}
		hosts := Union(classes...)
		if hosts.Len() == outer.class.hosts.Len() {
			hosts = outer.class.hosts
		}
		s := one.scopes[0]
		c := s.compiler()
		steps := one.compile(c, s.includeFrame())
		for _, use := range *c.imported {
			s.play.publish(use, s.guards)
		}
		ran = append(ran, s.over(hosts).steps(steps))
	}
	return ran
}

// includeFrame is what an include hands down: its vars and loop item as params, and its apply as a block would.
func (s *Scope) includeFrame() *frame {
	task := s.Task
	f := s.frame.inner(task)
	f.includeParams = above(f.includeParams,
		s.Run.layer(task.Vars, value.IncludeParams, ""), s.Run.layer(legacyParams(task), value.IncludeParams, ""))
	if s.loop != nil {
		f.repeats = min(max(1, f.repeats)*s.turnCount, source.RunSteps.Max)
		items := &layer{s.loop.vars, s.loop.like}
		items.like.Level = value.IncludeParams
		f.includeParams = above(f.includeParams, items)
		for _, entry := range items.vars.Entries() {
			s.Run.graph.mark(entry.Key.Text, entry.Value.AllMarks())
		}
	}
	apply := task.Args.Get("apply")
	if apply == nil || apply.Kind != value.Map {
		return f
	}
	node, err := playbook.NewNode(apply, apply.Map)
	s.Run.fail(err)
	return s.hostless().enclose(f, task, &node, node.Vars)
}
