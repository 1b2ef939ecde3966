package walk

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// handler is a handler with the notifications that it has had since it last ran.
type handler struct {
	*node
	fromRole bool
	// addedUnder are the guards on which it hangs whether the play has it.
	addedUnder []*vars.Guard
	// earlierUses are those of its role that may have been the last in a run.
	earlierUses []*node
	notices     []notice
	// notifiedAt is the Order of the latest task to notify it, and severalNotify says that another has as well.
	notifiedAt    int
	severalNotify bool
}

type notice struct {
	hosts  []*inventory.HostSet
	guards []*vars.Guard
}

func handlerFrame(outer *vars.Frame) *vars.Frame {
	f := outer.Inner(nil)
	f.InHandler, f.When = true, nil
	return f
}

func (c *compiler) handlerFile(path string, outer *vars.Frame) []*node {
	return c.taskFile(path, handlerFrame(outer))
}

func (p *playState) addHandlers(nodes []*node, fromRole bool, guards []*vars.Guard) {
	guards = slices.DeleteFunc(slices.Clone(guards), func(guard *vars.Guard) bool { return guard.Truth == vars.Yes })
	for _, one := range nodes {
		if one.task == nil {
			p.addHandlers(slices.Concat(one.before, one.body, one.rescue, one.always), fromRole, slices.Concat(guards, one.guards))
		} else if i := slices.IndexFunc(p.handlers, func(known *handler) bool { return known.task == one.task }); i >= 0 {
			p.handlers[i].useAgain(one, guards)
		} else {
			p.handlers = append(p.handlers, &handler{node: one, fromRole: fromRole, addedUnder: guards})
		}
	}
}

// useAgain is for a role that brings the same handlers a second time. The latest use is the one that runs.
func (h *handler) useAgain(latest *node, guards []*vars.Guard) {
	if h.earlierUses = append(h.earlierUses, h.node); len(guards) == 0 {
		h.earlierUses = nil
	}
	if h.node = latest; len(h.addedUnder) > 0 {
		h.addedUnder = guards
	}
}

func (v *visit) notify(s cursor) (notified []*playbook.Task) {
	written := s.Keyword("notify")
	if written == nil {
		return nil
	}
	guards, changes := s.changed()
	if !changes {
		return nil
	}
	guards = slices.Concat(s.Guards, guards)
	reading := s.Evaluate("notify", written)
	for _, topic := range playbook.AsList(reading.Value) {
		chosen := s.Decide(vars.Choosing, sureIfKnown(topic), reading)
		listening, named := s.listeners(topic)
		if len(named) > 1 {
			chosen = append(chosen, vars.Unsure(value.Outcome.Because("which handler has the name")))
		}
		for _, h := range slices.Concat(listening, named) {
			h.notifiedAt, h.severalNotify = s.Order, len(h.notices) > 0 && (h.severalNotify || h.notifiedAt != s.Order)
			v.later(func() { h.notify(s.Hosts(), slices.Concat(guards, vars.Apart(chosen))) })
			notified = append(notified, h.task)
		}
	}
	return notified
}

// changed gives what decides whether the task reports a change, and false if it surely does not.
func (s cursor) changed() ([]*vars.Guard, bool) {
	written := playbook.AsList(s.Task.Keywords.Get("changed_when"))
	if len(written) == 0 {
		return []*vars.Guard{vars.Unsure(value.Outcome.Because("whether a task changes anything"))}, !s.Task.Plugin().Is(catalogue.Unchanging)
	}
	return s.testResult(written)
}

// testResult is Test for conditions that may read the task's own result.
func (s cursor) testResult(written []*value.Value) ([]*vars.Guard, bool) {
	// The task's own result is not bound yet, so an older one of that name must not answer for it.
	name := s.Task.Keywords.Get("register")
	others := slices.DeleteFunc(slices.Clone(written), func(one *value.Value) bool {
		return name != nil && slices.Contains(jinja.Identifiers(one.Text), name.Text)
	})
	// They see what the task has set, so nothing that was read before holds.
	guards, holds := s.View().Test(vars.Conditions(others))
	if len(others) < len(written) {
		guards = append(guards, vars.Unsure(value.Outcome.Because("the result of the task")))
	}
	return guards, holds
}

// listeners returns the handlers that listen for a topic, and each that may be the last to have it as its name.
func (s cursor) listeners(topic *value.Value) (listening, named []*handler) {
	for _, h := range s.play.handlers {
		name := h.task.Keywords.Get("name")
		if name != nil && jinja.IsTemplate(name) {
			name = s.over(nil).at(h.frame, h.task).Evaluate("name", name).Value
		}
		switch {
		case !topic.Known() || name != nil && !name.Known():
			listening = append(listening, h)
		case name != nil && h.isCalled(name.Str(), topic.Str()):
			// A handler of the play beats one of a role.
			outranks := func(other *handler) bool { return other.fromRole || !h.fromRole }
			if !slices.ContainsFunc(named, func(other *handler) bool { return !outranks(other) && s.Holds(other.addedUnder) }) {
				named = append(slices.DeleteFunc(named, func(other *handler) bool { return outranks(other) && s.Holds(h.addedUnder) }), h)
			}
		case h.listensFor(topic.Str()):
			listening = append(listening, h)
		}
	}
	return listening, named
}

// isCalled takes a handler's name alone, or after that of its role.
func (h *handler) isCalled(name, topic string) bool {
	before, fits := strings.CutSuffix(topic, name)
	return fits && (before == "" || h.frame.Role != nil && strings.HasSuffix(before, h.frame.Role.Name+" : "))
}

func (h *handler) listensFor(topic string) bool {
	return slices.ContainsFunc(playbook.AsList(h.task.Keywords.Get("listen")), func(heard *value.Value) bool { return heard.Str() == topic })
}

func (h *handler) notify(hosts *inventory.HostSet, guards []*vars.Guard) {
	for i, known := range h.notices {
		if vars.GuardsKey(known.guards) == vars.GuardsKey(guards) {
			h.notices[i].hosts = append(h.notices[i].hosts, hosts)
			return
		}
	}
	h.notices = append(h.notices, notice{[]*inventory.HostSet{hosts}, guards})
}

// flushHandlers runs each notified handler once on each host, under the surest notification that the host has had.
func (s cursor) flushHandlers() {
	p := s.play
	done := map[*handler]bool{}
	for {
		next := -1
		for i, h := range p.handlers {
			if len(h.notices) > 0 && !done[h] && (next < 0 || h.fromRole && !p.handlers[next].fromRole) {
				next = i
			}
		}
		if next < 0 || s.Run.Err != nil {
			return
		}
		done[p.handlers[next]] = true
		s.runHandler(p.handlers[next])
	}
}

func (s cursor) runHandler(h *handler) {
	notices := h.notices
	h.notices = nil
	slices.SortStableFunc(notices, func(a, b notice) int { return doubtfulness(a.guards) - doubtfulness(b.guards) })
	left := s.Hosts()
	for _, n := range notices {
		hosts := inventory.Union(n.hosts...)
		if elsewhere := hosts.Without(s.Hosts()); elsewhere != nil {
			h.notify(elsewhere, n.guards)
		}
		inner := s.over(left.Within(hosts))
		inner.Guards = n.guards
		open := inner.notYetUnder(s.Guards)
		if len(open) > 0 && inner.Hosts() != nil {
			// A flush that may be skipped leaves the handler to the next one.
			var skipped []*vars.Guard
			if !s.OnStandby() {
				skipped = vars.Unless(open)
			}
			h.notify(inner.Hosts(), slices.Concat(n.guards, skipped))
		}
		if h.severalNotify {
			inner.Guards = vars.Apart(n.guards)
		}
		inner = inner.guarded(open...)
		if inner.nodes([]*node{h.node}); s.Run.FollowsAnything() && (h.task.Plugin().Is(catalogue.Steers) || s.Run.References.OfTask(h.task).OnOverride()) {
			inner.guarded(vars.Unsure(value.Outcome.Because("which use of the role is the last"))).nodes(h.earlierUses)
		}
		left = left.Without(hosts)
	}
}

// notYetUnder returns those of the guards that may still fail, for all that the cursor's own have held.
func (s cursor) notYetUnder(guards []*vars.Guard) []*vars.Guard {
	return slices.DeleteFunc(slices.Clone(guards), func(guard *vars.Guard) bool {
		return guard.Truth == vars.Yes || slices.Contains(s.Guards, guard) || s.Holds([]*vars.Guard{guard})
	})
}

func doubtfulness(guards []*vars.Guard) int {
	const lessLikelyThanAnyOther = 1 << 20
	count := 0
	for _, guard := range guards {
		if guard.Truth != vars.Yes {
			count += 1 + len(guard.Marks)
		}
		if guard.Doubted || guard.Standby {
			count += lessLikelyThanAnyOther
		}
	}
	return count
}
