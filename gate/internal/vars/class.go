package vars

import "github.com/vargate/vargate/gate/internal/ansible/inventory"

// Class is the hosts that have so far resolved as its first host does, and those that were split off.
type Class struct {
	hosts *inventory.HostSet
	rest  []*inventory.HostSet
	// among is all the hosts that are being gone through, if they are several. particular counts the reads in which they differ.
	among      *inventory.HostSet
	particular int
}

// Hosts is the hosts that are left in the class.
func (c *Class) Hosts() *inventory.HostSet { return c.hosts }

// HostsOf returns the hosts of all of classes.
func HostsOf(classes []*Class) *inventory.HostSet {
	sets := make([]*inventory.HostSet, len(classes))
	for i, class := range classes {
		sets[i] = class.hosts
	}
	return inventory.Union(sets...)
}

func (c *Class) keep(parts []*inventory.HostSet) {
	c.hosts = parts[0]
	c.rest = append(c.rest, parts[1:]...)
}

// narrow keeps the hosts for which of gives the same answer as for the scope's own.
func narrow[T comparable](s *Scope, key any, of func(inventory.HostID) T) {
	if among := s.Class.among; among != nil && len(inventory.Split(among, key, of)) > 1 {
		s.Class.particular++
	}
	if s.Class.hosts.Len() > 1 {
		s.Class.keep(inventory.Split(s.Class.hosts, key, of))
	}
}

// IsIn reports whether the scope's host is in set, and narrows the class to those that agree.
func (s *Scope) IsIn(set *inventory.HostSet) bool {
	if among := s.Class.among; among != nil && len(among.SplitBy(set)) > 1 {
		s.Class.particular++
	}
	if s.Class.hosts.Len() > 1 {
		s.Class.keep(s.Class.hosts.SplitBy(set))
	}
	return set.Has(s.host)
}

// alone narrows the class to the scope's own host.
func (s *Scope) alone() {
	narrow(s, "alone", func(host inventory.HostID) inventory.HostID { return host })
}
