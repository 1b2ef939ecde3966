package vars

import (
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Site is a place in the run, with the hosts that it is seen for. Nothing can be evaluated from it.
type Site struct {
	Play *playbook.Play
	// Task is nil at the level of a play.
	Task  *playbook.Task
	Frame *Frame
	Class *Class
	// Tags are the task's own and those that it inherits.
	Tags []string
	// Guards are what decided that the task may run: those around it first.
	Guards []*Guard
	// Order counts the tasks that the run has come to before this one.
	Order int
}

// Hosts is the class as it stands. It is final once the walk has moved on.
func (s Site) Hosts() *inventory.HostSet { return s.Class.hosts }

// Sure reports whether the hosts reach this place in every run that does not fail.
func (s Site) Sure() bool { return AllSure(s.Guards) }

// Doubted is true of a place that is reached only if something unread changes a condition.
func (s Site) Doubted() bool {
	return slices.ContainsFunc(s.Guards, func(guard *Guard) bool { return guard.Doubted })
}

// OnStandby is true of a place that the hosts reach only in a run that goes wrong.
func (s Site) OnStandby() bool { return anyStandby(s.Guards) }

// IsConditional reports whether the task has or inherits a condition.
func (s Site) IsConditional() bool { return len(s.Frame.When)+len(s.Task.When) > 0 }

// IsUnder reports whether a guard, or the condition that it is of, holds for everything at this place.
func (s Site) IsUnder(guard *Guard) bool {
	return slices.Contains(s.Guards, guard) || slices.Contains(s.Frame.When, guard.condition)
}

// Enclosing returns the blocks, includes, imports and role entries around the task, innermost first.
func (s Site) Enclosing() []*playbook.Task {
	var tasks []*playbook.Task
	for f := s.Frame; f != nil; f = f.Parent {
		if f.Task != nil {
			tasks = append(tasks, f.Task)
		}
	}
	return tasks
}

// Rescued reports whether a block around the task has a rescue.
func (s Site) Rescued() bool {
	return slices.ContainsFunc(s.Enclosing(), func(block *playbook.Task) bool { return len(block.Rescue) > 0 })
}

// Roles names the roles that led to the task, innermost first.
func (s Site) Roles() []string {
	var names []string
	for use := s.Frame.Role; use != nil; use = use.Parent {
		names = append(names, filepath.Base(use.Dir))
	}
	return names
}

// KeywordTables returns the keywords of the task and of everything around it, nearest first.
func (s Site) KeywordTables() []*value.Mapping {
	var tables []*value.Mapping
	if s.Task != nil {
		tables = append(tables, s.Task.Keywords)
	}
	for f := s.Frame; f != nil; f = f.Parent {
		if f.Keywords != nil {
			tables = append(tables, f.Keywords)
		}
	}
	return tables
}

// Keyword returns the nearest setting of a keyword, as written, or nil.
func (s Site) Keyword(name string) *value.Value {
	if s.Task != nil {
		if own := s.Task.Keywords.Get(name); own != nil {
			return own
		}
	}
	for f := s.Frame; f != nil; f = f.Parent {
		if inherited := f.Keywords.Get(name); inherited != nil {
			return inherited
		}
	}
	return nil
}
