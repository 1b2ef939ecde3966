package inventory

import (
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// HostSet is an immutable set of hosts. A nil one is empty. It is safe for concurrent use.
type HostSet struct {
	ids []HostID
	// splits remembers each way that the set was divided, so that a later task pays nothing for it.
	splits map[any][]*HostSet
	mutex  sync.Mutex
}

// NewHostSet returns the set of ids.
func NewHostSet(ids ...HostID) *HostSet {
	if len(ids) == 0 {
		return nil
	}
	ids = slices.Clone(ids)
	slices.Sort(ids)
	return &HostSet{ids: slices.Compact(ids)}
}

// IDs returns the hosts in the inventory's order. The caller must not change them.
func (h *HostSet) IDs() []HostID {
	if h == nil {
		return nil
	}
	return h.ids
}

// Len counts the hosts.
func (h *HostSet) Len() int { return len(h.IDs()) }

// Has reports whether host is in the set.
func (h *HostSet) Has(host HostID) bool {
	_, found := slices.BinarySearch(h.IDs(), host)
	return found
}

// Union returns the hosts that are in any of sets. Where one of them has all, it is that one.
func Union(sets ...*HostSet) *HostSet {
	var largest *HostSet
	for _, set := range sets {
		if set.Len() > largest.Len() {
			largest = set
		}
	}
	var more []HostID
	var last *HostSet
	for _, set := range sets {
		if set != nil && set != largest && set != last {
			more, last = append(more, set.Without(largest).IDs()...), set
		}
	}
	if len(more) == 0 {
		return largest
	}
	return NewHostSet(append(more, largest.ids...)...)
}

// Without returns the hosts that are not in other.
func (h *HostSet) Without(other *HostSet) *HostSet { return h.side(other, false) }

// Within returns the hosts that are in other too.
func (h *HostSet) Within(other *HostSet) *HostSet { return h.side(other, true) }

func (h *HostSet) side(other *HostSet, inside bool) *HostSet {
	if h == nil {
		return nil
	}
	for _, part := range h.SplitBy(other) {
		if other.Has(part.ids[0]) == inside {
			return part
		}
	}
	return nil
}

// SplitBy divides the set into the hosts that are in other and those that are not. The first part holds the first host.
func (h *HostSet) SplitBy(other *HostSet) []*HostSet {
	if other == nil || other == h || len(h.ids) == 1 {
		return []*HostSet{h}
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if parts, ok := h.splits[other]; ok {
		return parts
	}
	var inside, outside []HostID
	left := other.ids
	for _, host := range h.ids {
		if len(left) > 0 && left[0] < host {
			skip := 1
			if len(left) > 1 && left[1] < host {
				skip, _ = slices.BinarySearch(left, host)
			}
			left = left[skip:]
		}
		if len(left) > 0 && left[0] == host {
			inside = append(inside, host)
		} else {
			outside = append(outside, host)
		}
	}
	parts := []*HostSet{h}
	if inside != nil && outside != nil {
		if parts = []*HostSet{{ids: inside}, {ids: outside}}; outside[0] < inside[0] {
			slices.Reverse(parts)
		}
	}
	lazy.Put(&h.splits, any(other), parts)
	return parts
}

// Split divides a set by what of says of each host. The first part holds the first host.
// key must stand for of, and for nothing else.
func Split[T comparable](h *HostSet, key any, of func(HostID) T) []*HostSet {
	if len(h.ids) == 1 {
		return []*HostSet{h}
	}
	h.mutex.Lock()
	defer h.mutex.Unlock()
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
	lazy.Put(&h.splits, key, parts)
	return parts
}

// SelectWithin returns the hosts of a pattern that are within a --limit, which may be empty.
func (inv *Inventory) SelectWithin(pattern, limit string) (*HostSet, error) {
	selected, err := inv.Select(pattern)
	if err != nil || limit == "" {
		return NewHostSet(selected...), err
	}
	allowed, err := inv.Limit(limit)
	return NewHostSet(selected...).Within(NewHostSet(allowed...)), err
}

// Names returns the name of each host of a set.
func (inv *Inventory) Names(set *HostSet) []string {
	names := make([]string, set.Len())
	for i, host := range set.IDs() {
		names[i] = inv.Name(host)
	}
	return names
}
