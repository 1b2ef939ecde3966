package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// handler is a handler with the notifications that it has had since it last ran.
type handler struct {
	*step
	fromRole bool
	notices  []notice
}

type notice struct {
	hosts  []*HostSet
	guards []*Guard
}

// unchanging modules never notify, unless changed_when says so.
var unchanging = strings.Fields("debug assert fail set_fact include_vars include_tasks include_role meta ping stat setup slurp find pause")

func handlerFrame(outer *frame) *frame {
	f := outer.inner(nil)
	f.inHandler, f.when = true, nil
	return f
}

func (c *compiler) handlerFile(path string, outer *frame) []*step {
	return c.taskFile(path, handlerFrame(outer))
}

func (p *playState) addHandlers(steps []*step, fromRole bool) {
	for _, one := range steps {
		if one.task == nil {
			p.addHandlers(slices.Concat(one.before, one.body, one.rescue, one.always), fromRole)
			continue
		}
		// A role that is used again brings the same handlers, and the latest use is the one that runs.
		if i := slices.IndexFunc(p.handlers, func(known *handler) bool { return known.task == one.task }); i >= 0 {
			p.handlers[i].step = one
		} else {
			p.handlers = append(p.handlers, &handler{step: one, fromRole: fromRole})
		}
	}
}

func (v *visit) notify(s *Scope) {
	written := s.Keyword("notify")
	if written == nil {
		return
	}
	guards, changes := s.changed()
	if !changes {
		return
	}
	guards = slices.Concat(s.guards, guards)
	reading := s.Evaluate("notify", written)
	for _, topic := range playbook.AsList(reading.Value) {
		truth := Maybe
		if topic.Known() {
			truth = Yes
		}
		topicGuards := slices.Concat(guards, s.decide(Choosing, truth, reading))
		for _, h := range s.listeners(topic) {
			v.later(func() { h.notify(s.Hosts(), topicGuards) })
		}
	}
}

// changed gives what decides whether the task reports a change, and false if it surely does not.
func (s *Scope) changed() ([]*Guard, bool) {
	written := playbook.AsList(s.Task.Keywords.Get("changed_when"))
	byResult := []*Guard{unsure("whether a task changes anything")}
	if len(written) == 0 {
		return byResult, !slices.Contains(unchanging, s.Task.Module)
	}
	// The task's own result is not bound yet, so an older one of that name must not answer for it.
	name := s.Task.Keywords.Get("register")
	others := slices.DeleteFunc(slices.Clone(written), func(one *value.Value) bool { return name != nil && strings.Contains(one.Text, name.Text) })
	guards, holds := s.test(conditions(others))
	if len(others) < len(written) {
		guards = append(guards, byResult...)
	}
	return guards, holds
}

// listeners returns the last handler that has the topic as its name, and all that listen for it.
func (s *Scope) listeners(topic *value.Value) []*handler {
	var named *handler
	var listening []*handler
	for _, h := range s.play.handlers {
		name := h.task.Keywords.Get("name")
		if name != nil && isTemplate(name) {
			name = s.hostless().at(h.frame, h.task).Evaluate("name", name).Value
		}
		switch {
		case !topic.Known() || name != nil && !name.Known():
			listening = append(listening, h)
		case name != nil && (name.Str() == topic.Str() || h.frame.role != nil && strings.HasSuffix(topic.Str(), h.frame.role.name+" : "+name.Str())):
			if named == nil || named.fromRole || !h.fromRole {
				named = h
			}
		case slices.ContainsFunc(playbook.AsList(h.task.Keywords.Get("listen")), func(heard *value.Value) bool { return heard.Str() == topic.Str() }):
			listening = append(listening, h)
		}
	}
	if named != nil {
		listening = append(listening, named)
	}
	return listening
}

func (h *handler) notify(hosts *HostSet, guards []*Guard) {
	for i, known := range h.notices {
		if signature(known.guards) == signature(guards) {
			h.notices[i].hosts = append(h.notices[i].hosts, hosts)
			return
		}
	}
	h.notices = append(h.notices, notice{[]*HostSet{hosts}, guards})
}

// flushHandlers runs each notified handler once on each host, under the surest notification that the host has had.
func (s *Scope) flushHandlers() {
	p := s.play
	done := map[*handler]bool{}
	for {
		next := -1
		for i, h := range p.handlers {
			if len(h.notices) > 0 && !done[h] && (next < 0 || h.fromRole && !p.handlers[next].fromRole) {
				next = i
			}
		}
		if next < 0 || s.Run.err != nil {
			return
		}
		done[p.handlers[next]] = true
		s.runHandler(p.handlers[next])
	}
}

func (s *Scope) runHandler(h *handler) {
	notices := h.notices
	h.notices = nil
	slices.SortStableFunc(notices, func(a, b notice) int { return doubtfulness(a.guards) - doubtfulness(b.guards) })
	left := s.class.hosts
	for _, n := range notices {
		hosts := Union(n.hosts...)
		if elsewhere := hosts.Without(s.class.hosts); elsewhere != nil {
			h.notify(elsewhere, n.guards)
		}
		inner := s.over(left.Within(hosts))
		inner.guards = n.guards
		inner.steps([]*step{h.step})
		left = left.Without(hosts)
	}
}

func doubtfulness(guards []*Guard) int {
	count := 0
	for _, guard := range guards {
		if guard.Truth != Yes {
			count += 1 + len(guard.Marks)
		}
	}
	return count
}
