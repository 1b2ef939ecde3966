package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
)

// HostSet is an immutable set of hosts. A nil one is empty.
type HostSet struct {
	ids []inventory.HostID
	// splits remembers each way that the set was divided, so that a later task pays nothing for it.
	splits map[any][]*HostSet
}

// NewHostSet returns the set of ids.
func NewHostSet(ids ...inventory.HostID) *HostSet {
	if len(ids) == 0 {
		return nil
	}
	ids = slices.Clone(ids)
	slices.Sort(ids)
	return &HostSet{ids: slices.Compact(ids)}
}

// IDs returns the hosts in the inventory's order. The caller must not change them.
func (h *HostSet) IDs() []inventory.HostID {
	if h == nil {
		return nil
	}
	return h.ids
}

// Len counts the hosts.
func (h *HostSet) Len() int { return len(h.IDs()) }

// Has reports whether host is in the set.
func (h *HostSet) Has(host inventory.HostID) bool {
	_, found := slices.BinarySearch(h.IDs(), host)
	return found
}

// Union returns the hosts that are in any of sets.
func Union(sets ...*HostSet) *HostSet {
	var ids []inventory.HostID
	var largest *HostSet
	seen := map[*HostSet]bool{nil: true}
	for _, set := range sets {
		if seen[set] {
			continue
		}
		seen[set] = true
		if set.Len() > largest.Len() {
			largest = set
		}
	}
	for set := range seen {
		if set != largest {
			ids = append(ids, set.Without(largest).IDs()...)
		}
	}
	if len(ids) == 0 {
		return largest
	}
	return NewHostSet(append(ids, largest.ids...)...)
}

// Without returns the hosts that are not in other.
func (h *HostSet) Without(other *HostSet) *HostSet { return h.side(other, false) }

// Within returns the hosts that are in other too.
func (h *HostSet) Within(other *HostSet) *HostSet { return h.side(other, true) }

func (h *HostSet) side(other *HostSet, inside bool) *HostSet {
	if h == nil {
		return nil
	}
	for _, part := range h.splitBy(other) {
		if other.Has(part.ids[0]) == inside {
			return part
		}
	}
	return nil
}

func (h *HostSet) splitBy(other *HostSet) []*HostSet {
	if other == nil || other == h {
		return []*HostSet{h}
	}
	return split(h, other, other.Has)
}

// split divides a set by what of says of each host. The first part holds the first host.
// key must stand for of, and for nothing else.
func split[T comparable](h *HostSet, key any, of func(inventory.HostID) T) []*HostSet {
	if len(h.ids) == 1 {
		return []*HostSet{h}
	}
	if parts, ok := h.splits[key]; ok {
		return parts
	}
	var parts []*HostSet
	byAnswer := map[T]*HostSet{}
	for _, host := range h.ids {
		answer := of(host)
		part := byAnswer[answer]
		if part == nil {
			part = &HostSet{}
			byAnswer[answer] = part
			parts = append(parts, part)
		}
		part.ids = append(part.ids, host)
	}
	if len(parts) == 1 {
		parts[0] = h
	}
	if h.splits == nil {
		h.splits = map[any][]*HostSet{}
	}
	h.splits[key] = parts
	return parts
}

// Class is the hosts that have so far resolved as its first host does, and those that were split off.
type Class struct {
	hosts *HostSet
	rest  []*HostSet
}

// Hosts is the hosts that are left in the class.
func (c *Class) Hosts() *HostSet { return c.hosts }

// HostsOf returns the hosts of all of classes.
func HostsOf(classes []*Class) *HostSet {
	sets := make([]*HostSet, len(classes))
	for i, class := range classes {
		sets[i] = class.hosts
	}
	return Union(sets...)
}

func (c *Class) keep(parts []*HostSet) {
	c.hosts = parts[0]
	c.rest = append(c.rest, parts[1:]...)
}

// narrow keeps the hosts for which of gives the same answer as for the scope's own.
func narrow[T comparable](s *Scope, key any, of func(inventory.HostID) T) {
	if s.class.hosts.Len() > 1 {
		s.class.keep(split(s.class.hosts, key, of))
	}
}

// isIn reports whether the scope's host is in set, and narrows the class to those that agree.
func (s *Scope) isIn(set *HostSet) bool {
	if s.class.hosts.Len() > 1 {
		s.class.keep(s.class.hosts.splitBy(set))
	}
	return set.Has(s.host)
}

// alone narrows the class to the scope's own host.
func (s *Scope) alone() {
	narrow(s, "alone", func(host inventory.HostID) inventory.HostID { return host })
}
