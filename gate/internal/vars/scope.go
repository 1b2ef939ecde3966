package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

const noHost inventory.HostID = -1

// Scope is a Site at which variables can be read.
type Scope struct {
	Site
	Run *Run

	play *Play
	host inventory.HostID
	// loop holds the loop's variables, or a template's own.
	loop *Layer
	// pending holds what earlier turns of this task's loop have set.
	pending *[]Write
	// attempts are those under way, in which nothing has failed for a host that is here.
	attempts []*Attempt
	// afterFailure is the view in which each write that a failure may have skipped is in doubt.
	afterFailure bool
	// hostOnly is the view of hostvars, which has no play or role variables.
	hostOnly bool
	// beforeTasks is the view that the names of vars_files have, without include_vars, and of set_fact only what is cacheable.
	beforeTasks bool
	// ownConnection is the view in which no connection variable stands in for another.
	ownConnection bool
	// inModule is the view that a module has, as against that of the task's own arguments.
	inModule bool
	// ignored are the extra vars that this view leaves out. Such a view records nothing.
	ignored []string
	stack   *stack
	memo    memo
	// common is nil in any view but the one that a class starts with.
	common *worked
	// nameless is the view that finds inventory_hostname without reading it.
	nameless bool
}

// View returns a copy that has worked nothing out yet.
func (s *Scope) View() *Scope {
	view := *s
	view.memo, view.common = memo{}, nil
	return &view
}

// Over returns a view of hosts that has a class of its own. With no hosts, it is the view that static imports have.
func (s *Scope) Over(hosts *inventory.HostSet) *Scope {
	view := s.View()
	view.Class, view.host, view.stack = &Class{hosts: hosts}, noHost, &stack{}
	if hosts != nil {
		view.host = hosts.IDs()[0]
	}
	return view
}

// Each calls visit for each class of the scope's hosts. What visit reads decides where the classes part.
func (s *Scope) Each(visit func(*Scope)) {
	s.Some(func(one *Scope) bool {
		visit(one)
		return true
	})
}

// Some is Each until visit returns false. It returns the hosts that were not visited.
func (s *Scope) Some(visit func(*Scope) bool) []*inventory.HostSet {
	queue := []*inventory.HostSet{s.Hosts()}
	var shared *worked
	if queue[0].Len() > 1 {
		shared = &worked{}
	}
	for all := queue[0]; len(queue) > 0 && s.Run.Err == nil; {
		one := s.Over(queue[0])
		if one.common = shared; shared != nil {
			one.Class.among = all
		}
		more := visit(one)
		if queue = append(queue[1:], one.Class.rest...); !more {
			return queue
		}
	}
	return nil
}

// On returns this place as seen for other hosts.
func (s *Scope) On(hosts *inventory.HostSet) *Scope {
	s.play.load(hosts)
	return s.Over(hosts)
}

// At returns the scope moved to a task in a frame.
func (s *Scope) At(f *Frame, task *playbook.Task) *Scope { return s.View().moveTo(f, task) }

// OverAt is Over and At in one.
func (s *Scope) OverAt(hosts *inventory.HostSet, f *Frame, task *playbook.Task) *Scope {
	return s.Over(hosts).moveTo(f, task)
}

func (s *Scope) moveTo(f *Frame, task *playbook.Task) *Scope {
	s.Frame, s.Task, s.Tags, s.loop, s.pending = f, task, f.Tags, nil, nil
	return s
}

// Without returns a view in which some extra vars are not given. What earlier tasks set stays as it is.
func (s *Scope) Without(names ...string) *Scope {
	view := s.View()
	view.ignored, view.stack = append([]string{}, names...), &stack{}
	return view
}

// Guarded returns the scope under more guards. It shares what the scope has worked out.
func (s *Scope) Guarded(guards ...*Guard) *Scope {
	if len(guards) == 0 {
		return s
	}
	inner := *s
	inner.Guards = append(slices.Clip(s.Guards), guards...)
	return &inner
}

// Host is the one that the scope evaluates for. ok is false before a play has hosts.
func (s *Scope) Host() (host inventory.HostID, ok bool) { return s.host, s.host != noHost }

// IsCounted is true for one class of each play, so that the limits on a run do not shrink as its fleet grows.
func (s *Scope) IsCounted() bool {
	return s.play.Hosts == nil || s.host == noHost || s.host == s.play.Hosts.IDs()[0]
}

// WithLocals returns a view that has more variables on top. causes are what made them.
func (s *Scope) WithLocals(locals *value.Mapping, causes ...*Reading) *Scope {
	inner := s.View()
	inner.loop = &Layer{value.NewMapping(locals.Len()), Binding{Causes: causes}}
	if s.loop != nil {
		inner.loop = &Layer{s.loop.vars.Clone(), s.loop.like}
	}
	for _, entry := range locals.Entries() {
		inner.loop.vars.Set(entry.Key, entry.Value)
	}
	return inner
}

// Locals are the variables of the loop's present turn, with what made them. They are nil outside a loop.
func (s *Scope) Locals() (locals *value.Mapping, causes []*Reading) {
	if s.loop == nil {
		return nil, nil
	}
	return s.loop.vars, s.loop.like.Causes
}
