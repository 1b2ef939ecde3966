package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// table is an Object that reads on through the scope which made it, such as hostvars or ansible_facts.
type table interface{ view() *Scope }

func (s *Scope) view() *Scope { return s }

func holdsTable(v *value.Value) bool {
	_, is := v.Object.(table)
	return is || slices.ContainsFunc(v.Items, holdsTable) || slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return holdsTable(entry.Value) })
}

// End is told that the walk is over. From then on any goroutine may read the run's values, while its resolver walks no other run.
// A recalled reading may hold one of its tables for long after, so it keeps only what the whole of a table is made from.
func (r *Run) End() {
	*r = Run{
		Resolver: r.Resolver, Options: r.Options, Inventory: r.Inventory, References: references.New(r.Project, nil, nil), ended: true, overrideMarks: r.overrideMarks,
		added: addedHosts{names: r.added.names}, memberships: r.memberships, selections: r.selections, loaded: r.loaded,
	}
}

// wholeTable works out all of a table. After the walk it does so for one goroutine at a time, and leaves the plan's classes as they are.
func (s *Scope) wholeTable(whole func(*Scope) *value.Value) *value.Value {
	if !s.Run.ended {
		return whole(s)
	}
	s.Run.afterWalk.Lock()
	defer s.Run.afterWalk.Unlock()
	view := s.View()
	view.Class = &Class{hosts: s.Hosts()}
	return whole(view)
}

// asName gives up on the name of a host or a group that is no data, so that no table holds another which it must work out.
func asName(v *value.Value) *value.Value {
	if v.Any(func(part *value.Value) bool { return part.Kind == value.Object }) {
		return value.GiveUp(value.RunTimeName.Because("a name that is not text"), v)
	}
	return v
}
