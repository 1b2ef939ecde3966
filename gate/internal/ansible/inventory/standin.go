package inventory

import (
	"slices"
	"strings"
)

// WithStandIn returns the inventory with a stand-in, as if one of its sources were unread.
func (inv *Inventory) WithStandIn() (*Inventory, error) {
	if inv.standIn != noHost {
		return inv, nil
	}
	b := inv.reopen()
	b.standIn = b.appendHost(host{name: standInName, unlisted: true})
	return b.finish()
}

// WithHostsFor returns the inventory with a made-up host for each of the patterns, in the groups that it names.
func (inv *Inventory) WithHostsFor(patterns []string) *Inventory {
	additions := make([]Addition, len(patterns))
	for i, pattern := range patterns {
		additions[i] = hostFor(pattern)
	}
	return inv.With(additions)
}

func hostFor(pattern string) Addition {
	addition := Addition{Host: "(a host of " + pattern + ")"}
	for _, term := range Terms(pattern) {
		name := strings.TrimPrefix(term, "&")
		switch {
		case name == "" || name == "all" || name == "*" || name[0] == '!':
		case name == term && (name[0] == '~' || strings.ContainsAny(name, "*?[")):
			// A term that equals a host's name selects that host, whatever else it could mean.
			addition.Host = name
		case !slices.Contains(localNames, name):
			addition.Groups = append(addition.Groups, name)
		}
	}
	return addition
}
