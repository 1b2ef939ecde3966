package vars

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Batches is how serial divides the hosts of a play.
type Batches struct {
	// List has the hosts of each, in the order of the run.
	List [][]inventory.HostID
	// Doubt says why a run may divide or order them otherwise.
	Doubt value.Reason
	// InTurn says that the walk takes one after another, as the run does, and not all at once.
	InTurn bool
	// Additions says why the inventory is in doubt, where it takes them at once.
	Additions value.Reason
	// Sharing says that they change the inventory or the facts of other hosts, which the batches after them find.
	Sharing bool
	// ChangesOwnHosts says that a later batch may find its own variables changed that way.
	ChangesOwnHosts bool

	marks value.Marks
	index map[inventory.HostID]int
}

// Divide makes the play's batches. serial is nil if it has none.
func (p *Play) Divide(serial *Reading) {
	b := &p.Batches
	if b.List = [][]inventory.HostID{p.Order}; serial == nil {
		return
	}
	b.marks = serial.Value.AllMarks().As(value.Choice)
	p.Run.References.Mark("ansible_play_batch", b.marks)
	p.Run.References.Mark("play_hosts", b.marks)
	sizes, known := batchSizes(serial.Value, len(p.Order))
	if !known || serial.InDoubt() {
		b.Doubt = value.Batch.Because("the batch that serial makes")
		return
	}
	b.List, b.index = nil, make(map[inventory.HostID]int, len(p.Order))
	for left := p.Order; len(left) > 0; {
		size := sizes[min(len(b.List), len(sizes)-1)]
		if size <= 0 || size > len(left) {
			size = len(left)
		}
		for _, host := range left[:size] {
			b.index[host] = len(b.List)
		}
		b.List, left = append(b.List, left[:size]), left[size:]
	}
}

// batchSizes reads counts and percentages. 0 stands for all that are left.
func batchSizes(serial *value.Value, hosts int) (sizes []int, known bool) {
	for _, one := range playbook.AsList(serial) {
		digits, percent := strings.CutSuffix(strings.TrimSpace(one.Str()), "%")
		size, err := strconv.Atoi(digits)
		if err != nil || !one.Known() {
			return nil, false
		}
		if percent {
			size = max(1, int(float64(size)/100*float64(hosts)))
		}
		sizes = append(sizes, size)
	}
	if len(sizes) == 0 {
		return []int{0}, true
	}
	return sizes, true
}

// Firsts returns the first of hosts in each batch.
func (b *Batches) Firsts(hosts *inventory.HostSet) *inventory.HostSet {
	var firsts []inventory.HostID
	for _, batch := range b.List {
		if i := slices.IndexFunc(batch, hosts.Has); i >= 0 {
			firsts = append(firsts, batch[i])
		}
	}
	if len(firsts) == 0 || len(firsts) == hosts.Len() {
		return hosts
	}
	return inventory.NewHostSet(firsts...)
}

// BatchesOf returns all that share a batch with one of hosts.
func (p *Play) BatchesOf(hosts *inventory.HostSet) *inventory.HostSet {
	b := &p.Batches
	if len(b.List) == 1 {
		return p.Hosts
	}
	var all []inventory.HostID
	seen := map[int]bool{}
	for _, host := range hosts.IDs() {
		if i := b.index[host]; !seen[i] {
			seen[i], all = true, append(all, b.List[i]...)
		}
	}
	return inventory.NewHostSet(all...)
}

// InLaterBatch reports whether the scope's hosts may all come after some that the walk takes along with them.
func (s *Scope) InLaterBatch() bool {
	p := s.play
	return p.InBatches() && !p.Batches.InTurn && s.Hosts().Len() < p.Hosts.Len() && (p.Batches.Doubt.Cause != 0 || !slices.ContainsFunc(p.Batches.List[0], s.Hosts().Has))
}

// NoteShared is told of a change to the inventory, or to the variable name of another host. Where the walk has taken
// the batches together, and did not foresee this, it must go round again.
func (s *Scope) NoteShared(name string) {
	p := s.play
	if !p.InBatches() || p.Batches.InTurn || p.Hosts.Len() == 1 {
		return
	}
	s.Run.lasting.changeVariable(name)
	if lazy.Put(&s.Run.sharedInBatches, name, true); !p.Batches.Sharing {
		p.Batches.Sharing = true
		s.Run.lasting.forget()
		lazy.Put(&s.Run.lateWrites, lateWrite{task: s.Task}, true)
	}
}

// Departures are the hosts that have left a play before its end.
type Departures struct {
	Sure *inventory.HostSet
	// Doubt says why others may have, and Marks are those of what decided any of it.
	Doubt value.Reason
	Marks value.Marks
}

// playHostNames has the magic variables that list the hosts which are still in a play.
var playHostNames = []string{"ansible_play_hosts", "ansible_play_batch", "play_hosts"}

// Depart records that hosts leave the play, as far as guards let them.
func (p *Play) Depart(hosts *inventory.HostSet, guards []*Guard) {
	gone, decided := &p.Departures, Binding{}.Under(guards)
	if gone.Marks = gone.Marks.Union(decided.Marks); decided.Maybe {
		gone.Doubt = value.Outcome.Because("only a run can tell which hosts are in the play here")
	} else {
		gone.Sure = inventory.Union(gone.Sure, hosts)
	}
	for _, name := range playHostNames {
		p.Run.References.Mark(name, decided.Marks)
	}
}

// newcomers are the hosts that add_host has made or changed during a play. They take none of its tasks,
// yet Ansible lists them among its hosts until the batch ends.
type newcomers struct {
	hosts []inventory.HostID
	has   map[inventory.HostID]bool
	// names is the play's own hosts, and then these.
	names *value.Value
	// marks are those of what decided who they are.
	marks value.Marks
}

// welcome notes a host that add_host names. sure says that it is new, and that every run adds it.
func (p *Play) welcome(host inventory.HostID, sure bool, decidedBy value.Marks) {
	n := &p.newcomers
	n.names, n.marks = nil, n.marks.Union(decidedBy)
	p.Run.References.Mark("ansible_play_hosts", decidedBy)
	p.Run.References.Mark("ansible_play_hosts_all", decidedBy)
	if p.Hosts.Has(host) || n.has[host] {
		return
	}
	lazy.Put(&n.has, host, true)
	if n.hosts = append(n.hosts, host); !sure || p.InBatches() {
		p.HostsDoubt = value.Outcome.Because("which hosts add_host has brought into the play's list by then")
	}
}

// allHostNames is ansible_play_hosts_all.
func (p *Play) allHostNames() *value.Value {
	n := &p.newcomers
	if len(n.hosts) == 0 {
		return p.hostNames().With(n.marks)
	}
	if n.names == nil {
		n.names = p.Run.hostNames(slices.Concat(p.Listed, n.hosts)).With(n.marks)
	}
	return n.names
}

// playHosts lists the hosts of the scope's batch, or of the whole play, without those that have left this batch.
func (s *Scope) playHosts(batchOnly bool) *value.Value {
	p, b, gone := s.play, &s.play.Batches, s.play.Departures
	if batchOnly && (p.Keywords.Get("serial") != nil && (b.Doubt.Cause != 0 || s.host == noHost) || p.Keywords.Get("order") != nil && b.List == nil) {
		return value.GiveUp(value.Batch.Because("the batch that serial makes"), p.hostNames().With(b.marks))
	}
	if gone.Sure == nil && !batchOnly {
		return p.allHostNames().With(gone.Marks.Union(b.marks))
	}
	if gone.Sure == nil && len(b.List) < 2 && p.Keywords.Get("order") == nil {
		return p.hostNames().With(gone.Marks.Union(b.marks))
	}
	if len(b.List) > 1 {
		narrow(s, b, func(host inventory.HostID) int { return b.index[host] })
	}
	own, hosts := b.index[s.host], p.Listed
	if batchOnly {
		hosts = b.List[own]
	}
	left := slices.DeleteFunc(slices.Clone(hosts), func(host inventory.HostID) bool { return b.index[host] == own && gone.Sure.Has(host) })
	marks := gone.Marks.Union(b.marks)
	if !batchOnly {
		left, marks = append(left, p.newcomers.hosts...), marks.Union(p.newcomers.marks)
	}
	return s.Run.hostNames(left).With(marks)
}
