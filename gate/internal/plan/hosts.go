package plan

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
)

// Hosts is a set of hosts by name, since each plan numbers its hosts in its own way.
// Within one comparison equal sets are one value, so that work is done for each set and not for each host.
type Hosts struct {
	Names []string
	sum   uint64
}

// hostBook makes the Hosts of one comparison.
type hostBook struct {
	bySet   map[*inventory.HostSet]*Hosts
	bySum   map[uint64]*Hosts
	byParts map[uint64][]share
}

func newHostBook() *hostBook {
	return &hostBook{map[*inventory.HostSet]*Hosts{}, map[uint64]*Hosts{}, map[uint64][]share{}}
}

func (b *hostBook) of(p *Plan, set *inventory.HostSet) *Hosts {
	if b.bySet[set] == nil {
		b.bySet[set] = b.named(p.Inventory.Names(set))
	}
	return b.bySet[set]
}

func (b *hostBook) named(names []string) *Hosts {
	var sum uint64
	for _, name := range names {
		sum += hashText(name)
	}
	if b.bySum[sum] == nil {
		b.bySum[sum] = &Hosts{names, sum}
	}
	return b.bySum[sum]
}

// union joins sets that have no host in common.
func (b *hostBook) union(sets []*Hosts) *Hosts {
	var sum uint64
	for _, set := range sets {
		sum += set.sum
	}
	if b.bySum[sum] == nil {
		b.bySum[sum] = &Hosts{NamesIn(sets), sum}
	}
	return b.bySum[sum]
}

// NamesIn has each host of some sets once.
func NamesIn(sets []*Hosts) (names []string) {
	if len(sets) > 0 && !slices.ContainsFunc(sets, func(set *Hosts) bool { return set != sets[0] }) {
		return sets[0].Names
	}
	seenSets, seen := map[*Hosts]bool{}, map[string]bool{}
	for _, set := range sets {
		for i := 0; i < len(set.Names) && !seenSets[set]; i++ {
			if name := set.Names[i]; !seen[name] {
				seen[name], names = true, append(names, name)
			}
		}
		seenSets[set] = true
	}
	return names
}

// share is the hosts that are in just the same ones of a list of sets, whose indexes it has.
type share struct {
	hosts   *Hosts
	indexes []int
}

// split parts the hosts of some sets by which of those sets they are in.
func (b *hostBook) split(sets []*Hosts) []share {
	var key uint64
	for _, set := range sets {
		key = mix(key, set.sum)
	}
	if known, ok := b.byParts[key]; ok {
		return known
	}
	places, distinct := map[*Hosts][]int{}, []*Hosts{}
	for i, set := range sets {
		if places[set] = append(places[set], i); len(places[set]) == 1 {
			distinct = append(distinct, set)
		}
	}
	memberOf, signatures := map[string][]*Hosts{}, map[string]uint64{}
	for _, set := range distinct {
		for _, name := range set.Names {
			memberOf[name], signatures[name] = append(memberOf[name], set), mix(signatures[name], set.sum)
		}
	}
	names, order := map[uint64][]string{}, []uint64{}
	for _, name := range NamesIn(distinct) {
		signature := signatures[name]
		if names[signature] = append(names[signature], name); len(names[signature]) == 1 {
			order = append(order, signature)
		}
	}
	for _, signature := range order {
		one := share{hosts: b.named(names[signature])}
		for _, set := range memberOf[names[signature][0]] {
			one.indexes = append(one.indexes, places[set]...)
		}
		slices.Sort(one.indexes)
		b.byParts[key] = append(b.byParts[key], one)
	}
	return b.byParts[key]
}
