package vars

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// membership is a group that group_by or add_host puts hosts in, where that is not sure or has marks.
type membership struct {
	name *value.Value
	// pattern matches the names that the group may have.
	pattern value.Pattern
	hosts   *inventory.HostSet
	guards  []*Guard
	// decided is a binding under those guards.
	decided Binding
	// madeAt is the Order of its task.
	madeAt int
	// isGuess says that the task may as well name another group.
	isGuess bool
}

// addedHosts is what add_host has brought.
type addedHosts struct {
	bindings map[*value.Definition]Binding
	// names has each name that is not known, or that has marks.
	names map[inventory.HostID]*value.Value
	// unsure has those that a run may not add.
	unsure []Unsettled
}

// name records what a host is called. One entry stands for every host that its task adds, so it keeps the origins of each.
func (a *addedHosts) name(host inventory.HostID, name *value.Value) {
	switch earlier := a.names[host]; {
	case earlier == nil:
	case name.Known():
		name = name.With(earlier.Marks)
	default:
		name = value.Either(name.Reason(), nil, earlier, name)
	}
	lazy.Put(&a.names, host, name)
}

// marks are those of all the names.
func (a *addedHosts) marks() (marks value.Marks) {
	for _, name := range a.names {
		marks = marks.Union(name.AllMarks())
	}
	return marks
}

func (m membership) matches(group string) bool { return m.pattern.Matches(group) }

// qualify returns v as something that hangs on the membership.
func (m membership) qualify(s *Scope, v *value.Value) *value.Value {
	decided := m.decided
	for _, cause := range decided.Causes {
		s.stack.note(cause)
	}
	if decided.Maybe {
		unknown := value.NewUnknown(value.Outcome.Because("a group that a task may put hosts in"), decided.Marks.Union(v.AllMarks()))
		unknown.Parts = v.Parts
		return unknown
	}
	return v.With(decided.Marks)
}

// mayBeMade is false for a name that the inventory's own sources already account for.
func (r *Run) mayBeMade(group string) bool {
	_, isHost := r.FindHost(group)
	return !isHost && group != "all" && !strings.ContainsAny(group, "*?[~") && len(r.Given.Members(group)) == 0
}

// membershipGuards are what decides that a group's variable applies to the scope's host.
func (s *Scope) membershipGuards(definition *value.Definition) []*Guard {
	var guards []*Guard
	for _, joined := range s.Run.memberships {
		if definition.Level < value.InventoryHostVars && (definition.Maybe || joined.name.Known() && AllSure(joined.guards)) &&
			joined.matches(definition.Owner) && s.IsIn(joined.hosts) {
			guards = append(guards, joined.guards...)
		}
	}
	return guards
}
