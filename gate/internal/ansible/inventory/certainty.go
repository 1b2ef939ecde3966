package inventory

import (
	"slices"
	"strings"
)

// SurelyMatches returns the hosts of among that a pattern selects however the run goes.
// The others are candidates: for a subscript where the order is not fixed, or members of a group that a task may fill.
func (inv *Inventory) SurelyMatches(pattern string, among *HostSet) *HostSet {
	var plain []*HostSet
	for _, term := range Terms(pattern) {
		if term[0] == '@' {
			return among
		}
		// The pattern has been evaluated, so it is valid.
		matched, _ := inv.match(strings.TrimLeft(term, "&!"), term[0] != '!')
		if _, index := cutSubscript(term); index == nil && inv.standIn != noHost && term[0] != '!' {
			matched = append(slices.Clip(matched), inv.standIn)
		}
		if host, listed := inv.hostIDs[term]; listed {
			matched = []HostID{host}
		}
		switch set := NewHostSet(matched...); term[0] {
		case '!':
			among = among.Without(set)
		case '&':
			among = among.Within(set)
		default:
			plain = append(plain, set)
		}
	}
	if len(plain) == 0 {
		return among
	}
	return among.Within(Union(plain...))
}

// GroupTerm returns the name, glob or regex that a term of a pattern looks for, and whether a subscript follows it.
func GroupTerm(term string) (name string, subscripted bool) {
	name, index := cutSubscript(strings.TrimLeft(term, "&!"))
	return name, index != nil
}

// GroupsUnder names the groups that a name, glob or regex matches, and all that are below them.
func (inv *Inventory) GroupsUnder(name string) (names []string) {
	groups, _, _ := inv.named(name)
	for _, group := range groups {
		for _, below := range slices.Concat(inv.generations(group)...) {
			names = append(names, below.group.Name)
		}
	}
	return names
}
