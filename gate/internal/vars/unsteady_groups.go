package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// unsteadyGroup is one that group_by fills after a task that may fail. The hosts that failed are not in it.
type unsteadyGroup struct {
	pattern   value.Pattern
	skippedBy []*Attempt
}

// NoteGrouping is told of each group_by, with the attempts in which a failure may skip it.
func (s *Scope) NoteGrouping(groups *Reading, skippedBy []*Attempt) {
	r := s.Run
	if r.Exact || !r.hostFacts.contacted {
		return
	}
	for _, name := range groupNamesIn(groups) {
		group := unsteadyGroup{name.Pattern(), skippedBy}
		if !slices.ContainsFunc(r.unsteadyGroups, func(known unsteadyGroup) bool {
			return known.pattern == group.pattern && slices.Equal(known.skippedBy, skippedBy)
		}) {
			r.unsteadyGroups, r.lacksMembers = append(r.unsteadyGroups, group), nil
		}
	}
}

// mayLackMembers is true of a group that a failure may leave smaller.
func (r *Run) mayLackMembers(group string) bool {
	may, known := r.lacksMembers[group]
	if !known && len(r.unsteadyGroups) > 0 && group != "all" {
		under := append(r.Given.GroupsUnder(group), group)
		may = slices.ContainsFunc(r.unsteadyGroups, func(one unsteadyGroup) bool { return slices.ContainsFunc(under, one.pattern.Matches) })
		lazy.Put(&r.lacksMembers, group, may)
	}
	return may
}

// mayLackGroups is the same for the groups of the scope's host.
func (s *Scope) mayLackGroups() bool {
	return slices.ContainsFunc(s.Run.unsteadyGroups, func(group unsteadyGroup) bool {
		return s.hostOnly || s.Run.writesInDoubt || s.mayHaveFailedIn(group.skippedBy)
	})
}

// mayLackGroupOf is mayLackGroups for the group that gives a variable.
func (s *Scope) mayLackGroupOf(b Binding) bool {
	return len(s.Run.unsteadyGroups) > 0 && b.Level < value.InventoryHostVars && b.Level > value.RoleDefaults && s.mayLackGroups() && s.Run.mayLackMembers(b.Owner)
}

// noteUnsteady is told that the template under way lists such a group.
func (s *Scope) noteUnsteady() {
	if now := s.stack.current; now != nil {
		now.Unsteady = max(now.Unsteady, ByOtherHosts)
	}
}

// notePattern is told of a host pattern that a template resolves.
func (s *Scope) notePattern(pattern string) {
	for _, term := range inventory.Terms(pattern) {
		if group, _ := inventory.GroupTerm(term); s.Run.mayLackMembers(group) {
			s.noteUnsteady()
		}
	}
}
