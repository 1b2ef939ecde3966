package inventory

import "slices"

// roster is a list of hosts in Ansible's order.
type roster struct {
	hosts []HostID
	// unsettled has the stretches whose order changes from one run of Ansible to the next.
	unsettled []stretch
}

type stretch struct{ from, to int }

// Members has a group's hosts in Ansible's order, with those that may be in it. It never has the stand-in.
func (inv *Inventory) Members(group string) []HostID {
	if id, ok := inv.groupIDs[group]; ok {
		return inv.rosterOf(id).hosts
	}
	return nil
}

// rosterOf lists a group's own hosts, then its children's, then its grandchildren's.
func (inv *Inventory) rosterOf(id groupID) *roster {
	return inv.rosters.Get(id, func() *roster {
		generations := inv.generations(id)
		total := 0
		for _, d := range slices.Concat(generations...) {
			total += len(d.group.hosts)
		}
		list, seen := &roster{}, newTable[bool](len(inv.hosts), total)
		for _, generation := range generations {
			start := len(list.hosts)
			parents := map[groupID]bool{}
			for _, d := range generation {
				for _, member := range d.group.hosts {
					if !seen.get(member) && (id != allGroup || inv.Listed(member)) {
						seen.set(member, true)
						list.hosts = append(list.hosts, member)
						parents[d.parent] = true
					}
				}
			}
			if len(parents) > 1 {
				list.unsettled = append(list.unsettled, stretch{start, len(list.hosts)})
			}
		}
		list.hosts = slices.Clip(list.hosts)
		return list
	})
}

type descendant struct {
	group  *Group
	parent groupID
}

func (inv *Inventory) generations(root groupID) [][]descendant {
	var generations [][]descendant
	seen := map[groupID]bool{root: true}
	for current := []descendant{{group: inv.groups[root]}}; len(current) > 0; {
		generations = append(generations, current)
		var next []descendant
		for _, d := range current {
			for _, edge := range d.group.children {
				if !seen[edge.child] {
					seen[edge.child] = true
					next = append(next, descendant{inv.groups[edge.child], d.group.id})
				}
			}
		}
		current = next
	}
	return generations
}

func (r *roster) extend(other *roster) {
	for _, s := range other.unsettled {
		r.unsettled = append(r.unsettled, stretch{s.from + len(r.hosts), s.to + len(r.hosts)})
	}
	r.hosts = append(r.hosts, other.hosts...)
}

// unsettledAround gives the hosts without a fixed order among which a cut before index would fall. Where there are none, it is empty.
func (r *roster) unsettledAround(index int) stretch {
	for _, s := range r.unsettled {
		if s.from < index && index < s.to {
			return s
		}
	}
	return stretch{index, index}
}
