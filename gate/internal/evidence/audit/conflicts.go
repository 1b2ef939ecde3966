package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
)

var unchosenOrders = map[inventory.Tiebreak]string{inventory.ByName: "name", inventory.BySource: "source"}

// findConflicts looks at the top of each stack, since a tie further down changes no host's value.
func (a *Auditor) findConflicts() {
	type cause struct {
		winner site
		by     string
	}
	type tally struct {
		cause
		Fleet *discover.Fleet
	}
	index, hosts := map[cause]int{}, map[tally]int{}
	for _, stack := range a.inventoryStacks() {
		winner := stack.Definitions[len(stack.Definitions)-1]
		by, losers := stack.ties()
		if len(losers) == 0 {
			continue
		}
		key := cause{a.siteOf(winner.Name, winner.Pos), by}
		if _, known := index[key]; !known {
			index[key] = len(a.found.Conflicts)
			a.found.Conflicts = append(a.found.Conflicts, evidence.Conflict{Variable: a.variable(winner), By: by})
		}
		conflict := &a.found.Conflicts[index[key]]
		hosts[tally{key, stack.Fleet}] += stack.hosts
		conflict.Hosts = max(conflict.Hosts, min(hosts[tally{key, stack.Fleet}], len(stack.Fleet.Hosts())))
		for _, loser := range losers {
			if len(conflict.Losers) < mostExamples && !slices.Contains(conflict.Losers, a.variable(loser)) {
				conflict.Losers = append(conflict.Losers, a.variable(loser))
			}
		}
	}
}

// ties returns the definitions with another value that the winner beats by one order alone, and that order.
func (s sharedStack) ties() (by string, losers []*value.Definition) {
	top := len(s.Definitions) - 1
	winner := s.Definitions[top]
	for i, lower := range slices.Backward(s.Definitions[:top]) {
		order := unchosenOrders[s.Fleet.Tiebreak(winner, lower)]
		replaced := func(other *value.Definition) bool { return other != winner && other.Owner == lower.Owner }
		if order == "" || areStrangers(s.Fleet, winner, lower) || by != "" && order != by || slices.ContainsFunc(s.Definitions[i+1:], replaced) {
			continue
		}
		if disagree(winner.Value, lower.Value, s.Fleet.Home.Docs.Settings.MergeHashes) {
			by, losers = order, append(losers, lower)
		}
	}
	return by, losers
}

// areStrangers is true of definitions in two sources that may never be given to Ansible together:
// because they set the same thing, or are too many to be the parts of one inventory.
func areStrangers(f *discover.Fleet, a, b *value.Definition) bool {
	const mostParts = 4
	return (f.Pooled > mostParts || f.Pooled > 1 && a.Owner == b.Owner) && a.Level.InSource() && b.Level.InSource() && a.Pos.FileName() != b.Pos.FileName()
}

// disagree reports whether the order of two values matters. Maps that merge disagree only over a key that both have.
func disagree(a, b *value.Value, merges bool) bool {
	if !merges || a.Kind != value.Map || b.Kind != value.Map {
		return !alike(a, b)
	}
	return slices.ContainsFunc(a.Entries(), func(entry value.Entry) bool {
		other := b.Map.Lookup(entry.Key)
		return other != nil && disagree(entry.Value, other, merges)
	})
}
