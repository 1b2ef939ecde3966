package resolve

import (
	"slices"
)

// steps walks steps for the scope's hosts, and returns those on which some task surely ran.
func (s *Scope) steps(steps []*step) *HostSet {
	var ran []*HostSet
	for _, next := range steps {
		hosts := s.play.running(s.class.hosts)
		if hosts == nil || s.Run.err != nil {
			break
		}
		inner := s.over(hosts).guarded(next.guards...)
		inner.frame, inner.Task, inner.loop, inner.pending = next.frame, next.task, nil, nil
		switch {
		case next.role != nil:
			ran = append(ran, inner.runRole(next))
		case next.task == nil:
			ran = append(ran, inner.runBlock(next))
		case next.unread != nil:
			inner.visitUnread(next)
		case next.frame.inHandler || s.play.tags.selects(inner.Tags()):
			ran = append(ran, inner.afterStart().visit()...)
		}
	}
	return Union(ran...)
}

// afterStart makes the tasks before that of --start-at-task ones that may not run.
func (s *Scope) afterStart() *Scope {
	if s.Run.started || !s.Run.Command.Has("--start-at-task") {
		return s
	}
	if s.Run.started = s.Task.Name == s.Run.Command.Value("--start-at-task"); s.Run.started {
		return s
	}
	return s.guarded(unsure("--start-at-task"))
}

func (s *Scope) runRole(role *step) *HostSet {
	p, identity := s.play, role.role.identity
	ranBefore := s.steps(role.before)
	hosts := s.class.hosts
	if !role.role.repeats {
		hosts = hosts.Without(p.finished[identity])
	}
	ran := s.over(hosts).steps(role.body)
	p.resume(role.frame)
	remember(&p.finished, identity, Union(p.finished[identity], ran))
	return Union(ranBefore, ran)
}

func (s *Scope) runBlock(block *step) *HostSet {
	ran := s.steps(block.body)
	hosts := s.class.hosts
	for _, failed := range s.play.resume(block.frame) {
		s.over(failed.hosts).guarded(failed.guards...).steps(block.rescue)
		if allSure(failed.guards) {
			hosts = hosts.Without(failed.hosts)
		}
	}
	if len(block.rescue) > 0 && (mayFail(block.body) || s.play.mayHaveFailed[block.frame]) {
		s.over(hosts).guarded(unsure("a rescue")).steps(block.rescue)
	}
	return Union(ran, s.steps(block.always))
}

func mayFail(steps []*step) bool {
	return slices.ContainsFunc(steps, func(one *step) bool {
		if one.task == nil {
			return mayFail(one.before) || mayFail(one.body) || mayFail(one.always)
		}
		return !slices.Contains([]string{"debug", "set_fact", "fail", "meta"}, one.task.Module) || one.task.Keywords.Get("failed_when") != nil
	})
}

// visitUnread stands for the tasks of a role that is not installed.
func (s *Scope) visitUnread(unread *step) {
	s.Dependence()
	s.Each(func(one *Scope) {
		if guards, runs := one.test(one.frame.when); runs {
			unread.unread()
			one.guarded(guards...).tell(s.Run.Hooks.Task)
		}
	})
}
