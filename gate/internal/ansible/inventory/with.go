package inventory

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Addition is what add_host or group_by does for one host.
type Addition struct {
	Host   string
	Groups []string
	// Parents are given to each of Groups.
	Parents []string
	// Vars are kept as they are, at the place of level 8.
	Vars []*value.Definition
	// Maybe says that only a run can tell whether the host joins the groups. It then gets their variables
	// as Maybe, is selected by their names, and is not removed by !name.
	Maybe bool
}

// With returns the inventory after the additions. Hosts keep their IDs.
func (inv *Inventory) With(additions []Addition) *Inventory {
	if len(additions) == 0 {
		return inv
	}
	extended, err := inv.extend(additions, true)
	if err != nil {
		// The parents make a cycle, on which the task fails. Without them there can be none.
		extended, _ = inv.extend(additions, false)
	}
	return extended
}

func (inv *Inventory) extend(additions []Addition, withParents bool) (*Inventory, error) {
	b := inv.reopen()
	for _, addition := range additions {
		id := b.hostFor(addition.Host)
		b.hosts[id].vars = append(b.hosts[id].vars, addition.Vars...)
		for _, name := range addition.Groups {
			group := b.addGroup(name, source.Pos{})
			// The stand-in may be in any group already.
			if id != b.standIn {
				b.join(id, group.id, addition.Maybe)
			}
			if withParents {
				b.addParents(group, addition.Parents, addition.Maybe)
			}
		}
	}
	return b.finish()
}

func (b *builder) hostFor(name string) HostID {
	if name == standInName && b.standIn != noHost {
		return b.standIn
	}
	if name == b.Name(b.localhost) {
		return b.localhost
	}
	id, known := b.hostIDs[name]
	if !known {
		id = b.addHost(name, nil, source.Pos{})
		b.join(id, allGroup, false)
	}
	return id
}

func (b *builder) addParents(group *Group, names []string, maybe bool) {
	for _, name := range names {
		parent := b.addGroup(name, source.Pos{})
		if !slices.Contains(group.parents, parent.id) {
			b.addChild(parent, group, source.Pos{})
			group.unsureParents = append(slices.Clip(group.unsureParents), parent.id)
		}
		if !maybe {
			group.unsureParents = slices.DeleteFunc(slices.Clone(group.unsureParents), func(id groupID) bool { return id == parent.id })
		}
	}
}

// reopen copies the inventory. Its lists are clipped, so that adding to one leaves the original alone.
func (inv *Inventory) reopen() *builder {
	b := &builder{Inventory: &Inventory{
		shared: inv.shared, hosts: slices.Clone(inv.hosts), hostIDs: maps.Clone(inv.hostIDs),
		groupIDs: maps.Clone(inv.groupIDs), localhost: inv.localhost, standIn: inv.standIn,
	}}
	for i := range b.hosts {
		h := &b.hosts[i]
		h.vars, h.memberships = slices.Clip(h.vars), slices.Clip(h.memberships)
	}
	for _, original := range inv.groups {
		group := *original
		group.hosts, group.children, group.parents = slices.Clip(group.hosts), slices.Clip(group.children), slices.Clip(group.parents)
		b.groups = append(b.groups, &group)
	}
	return b
}
