package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// groupMembers is the groups variable where a group may have members that only a run can tell.
type groupMembers struct {
	*Scope
	listed *value.Value
}

func (s *Scope) groups() *value.Value {
	run := s.Run
	listed := run.groupsValue[run.Inventory]
	if listed == nil {
		listed = value.NewMap(value.NewMapping(0))
		for _, group := range run.Inventory.Groups() {
			listed.Map.Put(group.Name, run.hostNames(run.Inventory.Members(group.Name)))
		}
		run.groupsValue[run.Inventory] = listed
	}
	if _, dynamic := run.Inventory.StandIn(); dynamic || len(run.memberships)+len(run.unsteadyGroups) > 0 {
		return value.NewObject(groupMembers{s, listed})
	}
	return listed
}

func (g groupMembers) Get(key *value.Value) *value.Value {
	found, known := g.get(key), len(g.Run.unsteadyGroups)
	g.noteInput(func(then *Scope) bool {
		again, is := then.groups().Object.(groupMembers)
		return is && len(then.Run.unsteadyGroups) == known && isIdentical(again.get(key), found)
	})
	return found
}

func (g groupMembers) get(key *value.Value) *value.Value {
	return key.Apply(func(name *value.Value) *value.Value {
		chosen := name.Marks.As(value.Choice)
		_, dynamic := g.Run.Inventory.StandIn()
		if !name.Known() || dynamic {
			return value.NewUnknown(value.DynamicInventory.Because("the hosts of a dynamic inventory, or of a group that a run names"), chosen.Union(g.Run.added.marks()))
		}
		members := g.listed.Get(name.Str())
		if members == nil && len(g.Run.memberships) == 0 {
			// Called by its key, it settles an "in" without a look at all groups.
			members = value.NewUndefined(name.Str())
		} else if members == nil {
			members = value.NewUndefined("a group that the inventory lacks")
		}
		if g.Run.mayLackMembers(name.Str()) {
			g.noteUnsteady()
		}
		for _, joined := range g.Run.memberships {
			if joined.matches(name.Str()) {
				members = joined.qualify(g.Scope, members)
			}
		}
		return members.With(chosen)
	})
}

func (g groupMembers) Whole() *value.Value {
	return g.wholeTable(func(s *Scope) *value.Value { return groupMembers{s, g.listed}.whole() })
}

func (g groupMembers) whole() *value.Value {
	g.readsUntracked()
	if _, dynamic := g.Run.Inventory.StandIn(); !dynamic && len(g.Run.memberships) == 0 {
		g.noteUnsteady()
		return g.listed
	}
	possible := []*value.Value{g.listed}
	for _, joined := range g.Run.memberships {
		possible = append(possible, joined.name)
	}
	return value.GiveUp(value.RunTimeName.Because("groups that only a run can list"), possible...)
}

func (s *Scope) groupNames() *value.Value {
	hosts := s.Run.Inventory
	if standIn, ok := hosts.StandIn(); ok && s.IsIn(s.Run.Single(standIn)) {
		return value.NewUnknown(value.DynamicInventory.Because("the groups of a dynamic inventory"), nil)
	}
	narrow(s, hosts, func(host inventory.HostID) **inventory.Group {
		if groups := hosts.GroupsOf(host); len(groups) > 0 {
			return &groups[0]
		}
		return nil
	})
	var names []string
	for _, group := range hosts.GroupsOf(s.host) {
		if group.Name != "all" {
			names = append(names, group.Name)
		}
	}
	slices.Sort(names)
	return s.withMemberships(names)
}

// withMemberships is group_names, with an unknown element for each group that the host may be in.
func (s *Scope) withMemberships(names []string) *value.Value {
	list := value.NewStrings(names)
	for _, joined := range s.Run.memberships {
		if !s.IsIn(joined.hosts) {
			continue
		}
		if AllSure(joined.guards) {
			for i, name := range list.Items {
				// Ansible may have respelt a group, so any that the inventory lacks may be this one.
				if name.Known() && s.Run.Given.Group(name.Text) == nil {
					list.Items[i] = name.With(joined.name.Marks)
				}
			}
			list = joined.qualify(s, list)
			continue
		}
		list.Items = slices.DeleteFunc(list.Items, func(name *value.Value) bool {
			return name.Known() && joined.matches(name.Text) && s.Run.mayBeMade(name.Text)
		})
		list.Items = append(list.Items, joined.qualify(s, joined.name))
	}
	return list
}
