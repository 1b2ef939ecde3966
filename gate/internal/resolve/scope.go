package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

const noHost inventory.HostID = -1

// Scope is a place in the run, for one class of hosts.
type Scope struct {
	Run *Run
	// Task is nil at the level of a play.
	Task *playbook.Task

	play   *playState
	frame  *frame
	class  *Class
	host   inventory.HostID
	guards []*Guard
	// loop holds the loop's variables, or a template's own.
	loop *layer
	// turnCount is the length of the task's loop.
	turnCount int
	// pending holds what earlier turns of this task's loop have set.
	pending *[]write
	// hostOnly is the view of hostvars, which has no play or role variables.
	hostOnly bool
	// beforeTasks is the view that the names of vars_files have, without set_fact and include_vars.
	beforeTasks bool
	// ignored are the extra vars that this view leaves out. Such a view calls no hooks.
	ignored []string

	stack *stack
	memo  memo
}

// view returns a copy that has worked nothing out yet.
func (s *Scope) view() *Scope {
	view := *s
	view.memo = memo{}
	return &view
}

// over returns a view of hosts that has a class of its own.
func (s *Scope) over(hosts *HostSet) *Scope {
	view := s.view()
	view.class, view.host, view.stack = &Class{hosts: hosts}, noHost, &stack{}
	if hosts != nil {
		view.host = hosts.ids[0]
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
func (s *Scope) Some(visit func(*Scope) bool) []*HostSet {
	queue := []*HostSet{s.class.hosts}
	for len(queue) > 0 && s.Run.err == nil {
		one := s.over(queue[0])
		more := visit(one)
		if queue = append(queue[1:], one.class.rest...); !more {
			return queue
		}
	}
	return nil
}

// On returns this place as seen for other hosts.
func (s *Scope) On(hosts *HostSet) *Scope {
	s.play.load(hosts)
	return s.over(hosts)
}

// Without returns a view in which some extra vars are not given. What earlier tasks set stays as it is.
func (s *Scope) Without(names ...string) *Scope {
	view := s.view()
	view.ignored, view.stack = append([]string{}, names...), &stack{}
	return view
}

// Hosts is the class as it stands. What is read next may narrow it.
func (s *Scope) Hosts() *HostSet { return s.class.hosts }

// Class returns the class itself, whose hosts are final once the walk has moved on.
func (s *Scope) Class() *Class { return s.class }

// Play is the play that the scope is in.
func (s *Scope) Play() *playbook.Play { return s.play.Play }

// Guards are what decided that the task may run: those around it first.
func (s *Scope) Guards() []*Guard { return s.guards }

// Sure reports whether the hosts reach this place in every run that does not fail.
func (s *Scope) Sure() bool { return allSure(s.guards) }

// IsConditional reports whether the task has or inherits a condition.
func (s *Scope) IsConditional() bool { return len(s.frame.when)+len(s.Task.When) > 0 }

// InHandler reports whether the task runs as a handler.
func (s *Scope) InHandler() bool { return s.frame.inHandler }

// Enclosing returns the blocks, includes, imports and role entries around the task, innermost first.
func (s *Scope) Enclosing() []*playbook.Task {
	var tasks []*playbook.Task
	for f := s.frame; f != nil; f = f.parent {
		if f.task != nil {
			tasks = append(tasks, f.task)
		}
	}
	return tasks
}

// Roles names the roles that led to the task, innermost first.
func (s *Scope) Roles() []string {
	var names []string
	for use := s.frame.role; use != nil; use = use.parent {
		names = append(names, use.shortName())
	}
	return names
}

// Tags are the task's own and those that it inherits.
func (s *Scope) Tags() []string {
	if s.Task == nil {
		return s.frame.tags
	}
	return slices.Concat(s.frame.tags, s.hostless().tags(s.Task.Tags))
}

// KeywordTables returns the keywords of the task and of everything around it, nearest first.
func (s *Scope) KeywordTables() []*value.Mapping {
	var tables []*value.Mapping
	if s.Task != nil {
		tables = append(tables, s.Task.Keywords)
	}
	for f := s.frame; f != nil; f = f.parent {
		if f.keywords != nil {
			tables = append(tables, f.keywords)
		}
	}
	return tables
}

// Keyword returns the nearest setting of a keyword, as written, or nil.
func (s *Scope) Keyword(name string) *value.Value {
	if s.Task != nil {
		if own := s.Task.Keywords.Get(name); own != nil {
			return own
		}
	}
	for f := s.frame; f != nil; f = f.parent {
		if inherited := f.keywords.Get(name); inherited != nil {
			return inherited
		}
	}
	return nil
}

// isCounted is true for one class of each play, so that the limits on a run do not shrink as its fleet grows.
func (s *Scope) isCounted() bool {
	return s.play.hosts == nil || s.host == noHost || s.host == s.play.hosts.ids[0]
}

// hostless is the view that static imports have.
func (s *Scope) hostless() *Scope { return s.over(nil) }

func (s *Scope) hooks() *Hooks {
	if s.ignored != nil {
		return &Hooks{}
	}
	return &s.Run.Hooks
}

func (s *Scope) tell(hook func(*Scope)) {
	if hook != nil && s.Run.err == nil {
		hook(s)
	}
}

// guarded returns a copy with more guards. It shares what the scope has worked out.
func (s *Scope) guarded(guards ...*Guard) *Scope {
	inner := *s
	inner.guards = append(slices.Clip(s.guards), guards...)
	return &inner
}
