package inventory

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// savedAs says which of a snapshot's hosts a host is.
type savedAs struct {
	// number counts from 1, and is 0 for a host that the snapshot does not have.
	number int32
	// after counts the host's own definitions that come before the snapshot's.
	after int32
}

// attributes are those of the snapshot that the view gives its hosts.
func (v *Vars) attributes() map[string]*attribute {
	if v.inv.snapshot == nil || v.key.bare || v.inv.ranks[hostInSources] == 0 {
		return nil
	}
	return v.inv.snapshot.attributes
}

// isUnparsed reports whether name is an attribute that is still text.
func (v *Vars) isUnparsed(name string) bool { return v.attributes()[name] != nil && !v.parsed[name] }

func (v *Vars) occurrenceIn(c cell, name string) occurrence {
	saved := &v.inv.snapshot.hosts[c.host]
	parsed, pos := saved.text.Member(c.place)
	return occurrence{
		definition: variable{name, parsed, pos}.ownedBy(saved.name, value.InventoryHostVars),
		owner:      v.inv.snapshot.ids[c.host], rank: v.inv.ranks[hostInSources],
	}
}

// parse adds an attribute to the loaded hosts. None of them has the name from elsewhere, or Load would have parsed it.
func (v *Vars) parse(name string) {
	if !v.isUnparsed(name) {
		return
	}
	v.parsed[name] = true
	for _, c := range v.attributes()[name].cells {
		if v.hostLoaded[v.inv.snapshot.ids[c.host]] {
			list := v.occurrencesOf(name)
			list.ofHosts = append(list.ofHosts, v.occurrenceIn(c, name))
		}
	}
}

// parseNeeded parses the attributes that are active, or that may echo or compete with what the repo defines.
func (v *Vars) parseNeeded(ofHosts []holding, witnesses []*Vars) {
	if len(v.attributes()) == 0 {
		return
	}
	for name, a := range v.attributes() {
		if a.active {
			v.parse(name)
		}
	}
	for _, witness := range witnesses {
		for _, name := range witness.Names() {
			v.parse(name)
		}
	}
	for _, h := range ofHosts {
		for _, o := range h.occurrences {
			v.parse(o.definition.Name)
		}
	}
}

// addParsed gives a host that is being loaded its share of the attributes that have been parsed.
func (v *Vars) addParsed(id HostID, h *holding) {
	saved := v.inv.hosts[id].saved
	if saved.number == 0 || len(v.parsed) == 0 {
		return
	}
	var own []occurrence
	for name := range v.parsed {
		cells := v.attributes()[name].cells
		if i, found := slices.BinarySearchFunc(cells, saved.number-1, func(c cell, host int32) int { return cmp.Compare(c.host, host) }); found {
			own = append(own, v.occurrenceIn(cells[i], name))
		}
	}
	h.occurrences = slices.Insert(h.occurrences, int(saved.after), own...)
}

// unparsedNames has the attributes of the loaded hosts that are still text.
func (v *Vars) unparsedNames() (names []string) {
	for name, a := range v.attributes() {
		if !v.parsed[name] && slices.ContainsFunc(a.cells, func(c cell) bool { return v.hostLoaded[v.inv.snapshot.ids[c.host]] }) {
			names = append(names, name)
		}
	}
	return names
}
