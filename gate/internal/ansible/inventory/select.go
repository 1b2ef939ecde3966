package inventory

import (
	"errors"
	"slices"
	"strings"
)

type selection struct {
	hosts []HostID
	err   error
}

// Select gives the hosts of a play's pattern, in Ansible's order. The stand-in comes last, unless each
// plain term is the name of a listed host or of localhost.
func (inv *Inventory) Select(pattern string) ([]HostID, error) {
	if pattern == "" {
		// Ansible stops at such a play, where a pattern of commas alone selects all.
		return nil, nil
	}
	found := inv.selections.Get(pattern, func() selection {
		hosts, err := inv.evaluate(Terms(pattern), func(term string) bool {
			_, ok := inv.Find(term)
			return ok
		})
		return selection{hosts, err}
	})
	return found.hosts, found.err
}

// Limit gives the hosts that --limit lets through. With no limit that is every host, the implicit
// localhost too. A limit to a listed host keeps the stand-in, since an unread source may put that host
// in any play's group.
func (inv *Inventory) Limit(limit string) ([]HostID, error) {
	given := Terms(limit)
	if len(given) == 0 {
		everything := make([]HostID, len(inv.hosts))
		for i := range everything {
			everything[i] = HostID(i)
		}
		return everything, nil
	}
	var terms []string
	for _, term := range given {
		path, isFile := strings.CutPrefix(term, "@")
		if !isFile {
			terms = append(terms, term)
			continue
		}
		file, data, err := inv.ws.Read(path)
		if err == nil {
			err = requirePlainUTF8(file, data)
		}
		if err != nil {
			return nil, err
		}
		for _, line := range lines(string(data)) {
			terms = append(terms, line)
		}
	}
	return inv.evaluate(terms, func(term string) bool { return slices.Contains(localNames, term) })
}

// Knows reports whether a term of a pattern matches any group or host, even an empty group.
func (inv *Inventory) Knows(term string) bool {
	name, _ := cutSubscript(strings.TrimLeft(term, "&!"))
	if name == "" || slices.Contains(localNames, name) {
		return true
	}
	groups, hosts, _ := inv.named(name)
	return len(groups)+len(hosts) > 0
}

// KnownNames are those of every group and listed host.
func (inv *Inventory) KnownNames() []string {
	names := inv.Names(NewHostSet(inv.Members("all")...))
	for _, group := range inv.groups {
		names = append(names, group.Name)
	}
	return names
}

// evaluate takes the union of the plain terms, then applies each & and each !.
func (inv *Inventory) evaluate(terms []string, excludesStandIn func(term string) bool) ([]HostID, error) {
	var plain, filters []string
	for _, term := range terms {
		if term[0] == '&' || term[0] == '!' {
			filters = append(filters, term)
		} else {
			plain = append(plain, term)
		}
	}
	if len(plain) == 0 {
		plain = []string{"all"}
	}
	hosts, err := inv.union(plain)
	if err != nil {
		return nil, err
	}
	for _, filter := range filters {
		excluding := filter[0] == '!'
		matched, err := inv.match(filter[1:], excluding)
		if err != nil {
			return nil, err
		}
		set := newTable[bool](len(inv.hosts), len(matched))
		for _, id := range matched {
			set.set(id, true)
		}
		hosts = slices.DeleteFunc(hosts, func(id HostID) bool { return set.get(id) == excluding })
	}
	if inv.standIn != noHost && slices.ContainsFunc(plain, func(term string) bool { return !excludesStandIn(term) }) {
		hosts = append(hosts, inv.standIn)
	}
	return slices.Clip(hosts), nil
}

func (inv *Inventory) union(terms []string) ([]HostID, error) {
	var hosts []HostID
	seen := make([]bool, len(inv.hosts))
	for _, term := range terms {
		id, isHost := inv.hostIDs[term]
		matched := []HostID{id}
		if !isHost {
			var err error
			if matched, err = inv.match(term, false); err != nil {
				return nil, err
			}
		}
		for _, id := range matched {
			if !seen[id] {
				seen[id] = true
				hosts = append(hosts, id)
			}
		}
	}
	return hosts, nil
}

// match gives the hosts that a term may match or, with surely, those that it is sure to. One may repeat.
func (inv *Inventory) match(term string, surely bool) ([]HostID, error) {
	if term == "" {
		return nil, errors.New("a host pattern has a & or ! with no name after it")
	}
	name, index := cutSubscript(term)
	groups, hosts, err := inv.named(name)
	if err != nil {
		return nil, err
	}
	var matched roster
	var sure []HostID
	for _, group := range groups {
		members := inv.rosterOf(group)
		matched.extend(members)
		for _, id := range members.hosts {
			if !inv.classOf(id).maybe[group] {
				sure = append(sure, id)
			}
		}
	}
	if len(matched.hosts)+len(hosts) == 0 && slices.Contains(localNames, name) {
		hosts = []HostID{inv.localhost}
	}
	matched.hosts, sure = append(matched.hosts, hosts...), append(sure, hosts...)
	switch {
	case index != nil && inv.standIn == noHost && len(sure) == len(matched.hosts) && !inv.mayHaveJoinedEarly(sure, groups):
		return index.apply(&matched, surely)
	case !surely:
		return matched.hosts, nil
	case index != nil:
		// Where members are in doubt, a subscript may pick any of them.
		return nil, nil
	}
	return sure, nil
}

// mayHaveJoinedEarly reports whether a run may list one of the hosts in another place, since it only may have joined at first.
func (inv *Inventory) mayHaveJoinedEarly(hosts []HostID, groups []groupID) bool {
	return slices.ContainsFunc(hosts, func(id HostID) bool {
		joined := inv.hosts[id].memberships
		first := slices.IndexFunc(joined, func(m membership) bool { return slices.Contains(groups, m.group) })
		return first >= 0 && joined[first].maybe
	})
}

// named finds the groups and hosts that a name, glob or regex matches.
func (inv *Inventory) named(name string) (groups []groupID, hosts []HostID, err error) {
	if name[0] != '~' && !strings.ContainsAny(name, "*?[") {
		if id, ok := inv.groupIDs[name]; ok {
			groups = append(groups, id)
		}
		if id, ok := inv.hostIDs[name]; ok && (groups == nil || strings.Contains(name, ".")) {
			hosts = append(hosts, id)
		}
		return groups, hosts, nil
	}
	test, err := compileTerm(name)
	if err != nil {
		return nil, nil, err
	}
	for _, group := range inv.groups {
		if test.matches(group.Name) {
			groups = append(groups, group.id)
		}
	}
	for i := range inv.hosts {
		if h := &inv.hosts[i]; !h.unlisted && test.matches(h.name) {
			hosts = append(hosts, HostID(i))
		}
	}
	return groups, hosts, test.failure()
}
