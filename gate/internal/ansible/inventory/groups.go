package inventory

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/vargate/vargate/gate/internal/source"
)

// class is what the hosts that are in the same groups share.
type class struct {
	// groups is in order of precedence.
	groups []*Group
	// maybe has those of them that the hosts may not be in.
	maybe map[groupID]bool
}

// finish settles what depends on every source: depths, ungrouped, and each host's class.
func (b *builder) finish() (*Inventory, error) {
	for _, group := range b.groups[1:] {
		if len(group.parents) == 0 {
			b.addChild(b.groups[allGroup], group, group.Pos)
		}
	}
	err := b.measureDepths()
	if err != nil {
		return nil, err
	}
	b.settleUngrouped()
	b.classify()
	return b.Inventory, nil
}

// measureDepths takes each group once all of its parents are done, so a cycle is what is left over.
func (b *builder) measureDepths() error {
	waiting := make([]int, len(b.groups))
	var ready []*Group
	for i, group := range b.groups {
		if waiting[i], group.Depth = len(group.parents), 0; waiting[i] == 0 {
			ready = append(ready, group)
		}
	}
	for next := 0; next < len(ready); next++ {
		for _, edge := range ready[next].children {
			child := b.groups[edge.child]
			if child.Depth = max(child.Depth, ready[next].Depth+1); child.Depth > source.Nesting.Max {
				return source.Nesting.Exceeded(edge.pos)
			}
			if waiting[child.id]--; waiting[child.id] == 0 {
				ready = append(ready, child)
			}
		}
	}
	if len(ready) < len(b.groups) {
		return source.Errorf(b.placeInCycle(waiting), "groups contain each other")
	}
	return nil
}

// placeInCycle climbs through parents that were left over until one comes round again.
func (b *builder) placeInCycle(waiting []int) source.Pos {
	child := b.groups[slices.IndexFunc(waiting, func(count int) bool { return count > 0 })]
	seen := map[groupID]bool{}
	for {
		seen[child.id] = true
		parent := b.groups[child.parents[slices.IndexFunc(child.parents, func(id groupID) bool { return waiting[id] > 0 })]]
		if seen[parent.id] {
			return parent.children[slices.IndexFunc(parent.children, func(edge link) bool { return edge.child == child.id })].pos
		}
		child = parent
	}
}

// settleUngrouped leaves a host in ungrouped exactly when it has no other group but all.
func (b *builder) settleUngrouped() {
	isUngrouped := func(m membership) bool { return m.group == ungroupedGroup }
	ungrouped := b.groups[ungroupedGroup]
	// A parent of ungrouped counts as another group, so Ansible drops such hosts from both.
	adopted := slices.ContainsFunc(ungrouped.parents, func(id groupID) bool { return id != allGroup })
	belongs := make([]bool, len(b.hosts))
	for i := range b.hosts {
		h := &b.hosts[i]
		grouped := slices.ContainsFunc(h.memberships, func(m membership) bool { return m.group > ungroupedGroup && !m.maybe })
		maybe := slices.ContainsFunc(h.memberships, func(m membership) bool { return m.group > ungroupedGroup })
		if slices.ContainsFunc(h.memberships, isUngrouped) {
			h.memberships = slices.DeleteFunc(slices.Clone(h.memberships), isUngrouped)
			grouped = grouped || adopted
		}
		if belongs[i] = !grouped && !h.unlisted; belongs[i] {
			b.join(HostID(i), ungroupedGroup, maybe)
		}
	}
	ungrouped.hosts = slices.DeleteFunc(slices.Clone(ungrouped.hosts), func(id HostID) bool {
		first := belongs[id]
		belongs[id] = false
		return !first
	})
}

func (b *builder) classify() {
	b.classes = nil
	byDirect, byAll := map[string]int32{}, map[string]int32{}
	var key []byte
	for i := range b.hosts {
		h := &b.hosts[i]
		key = key[:0]
		for _, m := range h.memberships {
			key = m.appendTo(key)
		}
		index, ok := byDirect[string(key)]
		if !ok {
			index = b.intern(b.classFor(h.memberships), byAll)
			byDirect[string(key)] = index
		}
		h.class = index
	}
}

func (m membership) appendTo(key []byte) []byte {
	if m.maybe {
		return binary.AppendVarint(key, -1-int64(m.group))
	}
	return binary.AppendVarint(key, int64(m.group))
}

func (b *builder) intern(c class, known map[string]int32) int32 {
	var key []byte
	for _, group := range c.groups {
		key = membership{group.id, c.maybe[group.id]}.appendTo(key)
	}
	index, ok := known[string(key)]
	if !ok {
		index = int32(len(b.classes))
		known[string(key)] = index
		b.classes = append(b.classes, c)
	}
	return index
}

// classFor adds the ancestors of a host's own groups. Those that are sure come first, and so stay sure.
func (b *builder) classFor(memberships []membership) class {
	var c class
	seen := map[groupID]bool{}
	var unsure []groupID
	var climb func(id groupID, maybe bool)
	climb = func(id groupID, maybe bool) {
		if seen[id] {
			return
		}
		seen[id] = true
		c.groups = append(c.groups, b.groups[id])
		if maybe {
			if c.maybe == nil {
				c.maybe = map[groupID]bool{}
			}
			c.maybe[id] = true
		}
		for _, parent := range b.groups[id].parents {
			if !maybe && slices.Contains(b.groups[id].unsureParents, parent) {
				unsure = append(unsure, parent)
			} else {
				climb(parent, maybe)
			}
		}
	}
	climb(allGroup, false)
	for _, m := range memberships {
		if m.maybe {
			unsure = append(unsure, m.group)
		} else {
			climb(m.group, false)
		}
	}
	for _, id := range unsure {
		climb(id, true)
	}
	slices.SortFunc(c.groups, byPrecedence)
	return c
}

func byPrecedence(a, b *Group) int {
	return cmp.Or(cmp.Compare(a.Depth, b.Depth), cmp.Compare(a.Priority, b.Priority), cmp.Compare(a.Name, b.Name))
}
