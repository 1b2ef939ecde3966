package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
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
		inner := s.over(hosts).at(next.frame, next.task).guarded(next.guards...)
		s.order++
		inner.Order = s.order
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
			if next.frame.InHandler || s.play.tags.Selects(inner.Tags) {
				ran = append(ran, inner.afterStart().visit()...)
			}
		}
	}
	return inventory.Union(ran...)
}

// afterStart makes the tasks before that of --start-at-task ones that may not run.
func (s cursor) afterStart() cursor {
	command := s.Run.Command
	if s.started || !command.Has("--start-at-task") {
		return s
	}
	if s.started = s.Task.Name == command.Value("--start-at-task"); s.started {
		return s
	}
	return s.guarded(vars.Unsure(value.Outcome.Because("--start-at-task")))
}

func (s cursor) runRole(role *node) *inventory.HostSet {
	p, identity := s.play, role.role.identity
	ranBefore := s.nodes(role.before)
	hosts := s.Hosts()
	if !role.role.repeats {
		hosts = hosts.Without(p.finished[identity])
	}
	s.over(hosts).recordArguments(role.role.arguments)
	ran := s.over(hosts).nodes(role.body)
	p.resume(role.frame)
	lazy.Put(&p.finished, identity, inventory.Union(p.finished[identity], ran))
	return inventory.Union(ranBefore, ran)
}

func (s cursor) runBlock(block *node) *inventory.HostSet {
	ran := s.nodes(block.body)
	hosts := s.Hosts()
	for _, failed := range s.play.resume(block.frame) {
		s.over(failed.hosts).guarded(failed.guards...).nodes(block.rescue)
		if vars.AllSure(failed.guards) {
			hosts = hosts.Without(failed.hosts)
		}
	}
	if len(block.rescue) > 0 && (mayFail(block.body) || s.play.mayHaveFailed[block.frame]) {
		s.over(hosts).guarded(vars.Unsure(value.Outcome.Because("a rescue"))).nodes(block.rescue)
	}
	return inventory.Union(ran, s.nodes(block.always))
}

func mayFail(nodes []*node) bool {
	return slices.ContainsFunc(nodes, func(one *node) bool {
		if one.task == nil {
			return mayFail(one.before) || mayFail(one.body) || mayFail(one.always)
		}
		task := one.task
		return !slices.Contains([]string{"debug", "set_fact", "fail", "meta"}, task.Module) || task.Keywords.Get("failed_when") != nil ||
			task.Module != "fail" && (len(task.When) > 0 || value.NewList(value.NewMap(task.Keywords), value.NewMap(task.Args)).Any(jinja.IsTemplate) || task.ArgsTemplate != nil)
	})
}

// visitUnread stands for the tasks of a role that is not installed.
func (s cursor) visitUnread(unread *node) {
	described := s.describes()
	s.each(func(one cursor) {
		if guards, runs := one.Test(one.Frame.When); runs {
			unread.unread()
			one.guarded(guards...).recordStep(described).Unread = true
		}
	})
}
