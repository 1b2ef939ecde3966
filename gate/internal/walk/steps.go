package walk

import (
	"path"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/vars"
)

// nodes walks nodes for the cursor's hosts, and returns those on which some task surely ran.
func (s cursor) nodes(nodes []*node) *inventory.HostSet {
	var ran []*inventory.HostSet
	for _, next := range nodes {
		hosts := s.play.running(s.Hosts())
		if hosts == nil || s.Run.Err != nil {
			break
		}
		inner := s.moved(s.OverAt(hosts, next.frame, next.task)).guarded(next.guards...)
		if s.Run.Edited != nil {
			inner = inner.edited()
		}
		s.order++
		inner.Order, inner.turnIndex = s.order, 0
		switch {
		case next.role != nil:
			ran = append(ran, inner.runRole(next))
		case next.task == nil:
			ran = append(ran, inner.runBlock(next))
		case next.unread != nil:
			inner.visitUnread(next)
		default:
			if len(next.task.Tags) > 0 {
				inner.Tags = slices.Concat(inner.Tags, inner.over(nil).tags(next.task.Tags))
			}
			if !next.frame.InHandler && slices.Contains(inner.Tags, vars.UnknownTag) {
				inner = inner.guarded(vars.Unsure(value.Outcome.Because("a tag that only a run can tell")))
			}
			if next.frame.InHandler || s.play.tags.Selects(inner.Tags) {
				ran = append(ran, inner.fromStart()...)
			} else {
				inner.noteGathering("tags")
			}
		}
	}
	return inventory.Union(ran...)
}

// edited adds the guard of a task that is in an edited file, or that such a file leads to.
func (s cursor) edited() cursor {
	s = s.guarded(s.EditGuards(s.Play.Pos)...)
	if s.Task != nil {
		s = s.guarded(s.EditGuards(s.Task.Pos)...)
	}
	for f := s.Frame; f != nil; f = f.Parent {
		if f.Task != nil {
			s = s.guarded(s.EditGuards(f.Task.Pos)...)
		}
	}
	return s
}

// fromStart visits the task, unless it comes before that of --start-at-task.
func (s cursor) fromStart() []*inventory.HostSet {
	if s.started || !s.Run.Command.Has("--start-at-task") {
		return s.visit()
	}
	names, wanted := []string{s.Task.Name}, s.Run.Command.Value("--start-at-task")
	if role := s.Frame.Role; role != nil {
		names = append(names, role.FullName()+" : "+s.Task.Name)
	}
	// No file is included before the start, so none can hold it.
	s.started = !s.OnStandby() && slices.ContainsFunc(names, func(name string) bool {
		matches, _ := path.Match(strings.ReplaceAll(wanted, "/", "\x00"), strings.ReplaceAll(name, "/", "\x00"))
		return matches || name == wanted
	})
	switch {
	case s.started:
		return s.visit()
	case s.focus.Exact:
		return nil
	}
	return s.guarded(vars.Standby(value.Outcome.Because("--start-at-task"))).visit()
}

func (s cursor) runRole(role *node) *inventory.HostSet {
	p, identity := s.play, role.role.identity
	ranBefore := s.nodes(role.before)
	hosts := s.Hosts()
	if !role.role.repeats {
		hosts = hosts.Without(p.finished[identity])
		s.mayBeLeftOut = s.mayBeLeftOut || p.begun[identity]
	}
	lazy.Put(&p.begun, identity, true)
	s.over(hosts).recordArguments(role.role.arguments)
	ran := s.over(hosts).nodes(role.body)
	if earlier := p.attempted[identity]; earlier != nil && !role.role.repeats && !s.IsIntact(&earlier.Attempt) {
		s.over(s.Hosts().Without(hosts)).guarded(vars.AfterFailure(value.Outcome.Because("whether the role has failed before"))).nodes(role.body)
	} else if s.attempt != nil && !s.focus.Exact {
		lazy.Put(&p.attempted, identity, s.attempt)
	}
	p.resume(role.frame)
	lazy.Put(&p.finished, identity, inventory.Union(p.finished[identity], ran))
	return inventory.Union(ranBefore, ran)
}

// visitUnread stands for the tasks of a role that is not installed.
func (s cursor) visitUnread(unread *node) {
	described := s.describes()
	s.each(func(one cursor) {
		if guards, runs := one.Test(one.Frame.When); runs {
			unread.unread()
			// Its tasks may gather anything.
			s.Run.Gather(vars.Gathering{Pos: s.Task.Pos, Task: s.Task})
			one.guarded(guards...).recordStep(described).Unread = true
		}
	})
}
