package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// cursor is where the walk stands: the variables there, and the progress of the play around it.
type cursor struct {
	*vars.Scope
	*walker
	play *playState
	// rescue is nil where a failure would end the run for a host.
	rescue   *rescue
	attempt  *attempt
	rescuing *rescuing
	// mayBeLeftOut says that the role may have run before, so that Ansible would pass over it.
	mayBeLeftOut bool
	// othersFollow says that it is in an include whose tasks the walk has yet to take other hosts through.
	othersFollow bool
	// turnCount is the length of the task's loop, and turnIndex the place in it.
	turnCount, turnIndex int
}

func (s cursor) moved(to *vars.Scope) cursor {
	s.Scope = to
	return s
}

func (s cursor) over(hosts *inventory.HostSet) cursor { return s.moved(s.Over(hosts)) }

func (s cursor) guarded(guards ...*vars.Guard) cursor { return s.moved(s.Guarded(guards...)) }

func (s cursor) at(f *vars.Frame, task *playbook.Task) cursor { return s.moved(s.At(f, task)) }

func (s cursor) each(visit func(cursor)) { s.Each(func(one *vars.Scope) { visit(s.moved(one)) }) }

// dependence adds what may have stopped a host to the scope's own.
func (s cursor) dependence() references.Dependence {
	d := s.Dependence()
	for _, stopped := range s.play.stops {
		for _, guard := range stopped.guards {
			d = d.Or(s.Run.References.OfMarks(guard.Marks))
		}
	}
	return d
}

// enclose returns the frame inside a block, an import, a role entry or an include's apply.
func (s cursor) enclose(outer *vars.Frame, task *playbook.Task, node *playbook.Node, variables *value.Mapping) *vars.Frame {
	f := outer.Inner(task)
	f.Keywords = node.Keywords
	f.AddBlockVars(s.Run, variables)
	f.When = slices.Concat(f.When, vars.InheritedConditions(node.When))
	f.Tags = slices.Concat(f.Tags, s.tags(node.Tags))
	return f
}
