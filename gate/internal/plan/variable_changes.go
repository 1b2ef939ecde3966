package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// VariableChange is a variable that some hosts receive otherwise in another version of the repo.
type VariableChange struct {
	Name string
	// Before and After are nil where it is undefined.
	Before, After *Variable
	Hosts         *Hosts
}

// Pos is where it is defined now, or else where it was.
func (c *VariableChange) Pos() source.Pos { return cmp.Or(c.After, c.Before).Reading.Pos }

// received is a variable with the names of its hosts.
type received struct {
	*Variable
	sum   uint64
	hosts *Hosts
}

// survey has what the plans of one version give their hosts.
type survey struct {
	byName map[string][]received
	// hosts are those that some play selects.
	hosts *Hosts
}

func surveyOf(plans []*Plan, book *hostBook) survey {
	all, played := survey{byName: map[string][]received{}}, []*Hosts{}
	prints := newFingerprinter()
	for _, p := range plans {
		for _, explained := range p.Explained {
			played = append(played, book.of(p, explained.Class.Hosts()))
			for i, variable := range explained.Variables {
				if reading := variable.Reading; reading.Winner != nil && reading.Winner.Level > value.CommandLineOption && reading.Winner.Level != value.HostFacts && reading.Winner.Level != value.SetFact {
					sum := prints.hash(reading.Value)
					if reading.Value.Missing() != nil {
						sum += prints.written(reading.Written)
					}
					all.byName[reading.Name] = append(all.byName[reading.Name], received{&explained.Variables[i], sum, book.of(p, variable.Class.Hosts())})
				}
			}
		}
	}
	all.hosts = book.named(NamesIn(played))
	return all
}

// VariableChanges compares plans that were made with Question.EveryPlay, for the hosts that both versions have. It is sorted by name.
func VariableChanges(before, after []*Plan) (changes []*VariableChange) {
	book := newHostBook()
	was, now := surveyOf(before, book), surveyOf(after, book)
	all := slices.Concat(slices.Collect(maps.Keys(was.byName)), slices.Collect(maps.Keys(now.byName)))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(all))) {
		if !slices.EqualFunc(was.byName[name], now.byName[name], func(a, b received) bool { return a.sum == b.sum && a.hosts == b.hosts }) {
			changes = append(changes, changesOf(name, was, now, book)...)
		}
	}
	return changes
}

func changesOf(name string, was, now survey, book *hostBook) (changes []*VariableChange) {
	all, sets := slices.Concat(was.byName[name], now.byName[name]), []*Hosts{was.hosts, now.hosts}
	for _, one := range all {
		sets = append(sets, one.hosts)
	}
	type key struct {
		before, after uint64
		pos           source.Place
	}
	byKey, shares := map[key]*VariableChange{}, map[*VariableChange][]*Hosts{}
	for _, one := range book.split(sets) {
		if inBoth := len(one.indexes) > 1 && one.indexes[1] == 1; !inBoth {
			continue
		}
		var given [2][]received
		for _, i := range one.indexes[2:] {
			if i -= 2; i < len(was.byName[name]) {
				given[0] = append(given[0], all[i])
			} else {
				given[1] = append(given[1], all[i])
			}
		}
		before, after, differs := firstDifference(given)
		change := &VariableChange{Name: name, Before: before.Variable, After: after.Variable}
		if !differs || isOfNewWork(change) {
			continue
		}
		k := key{before.sum, after.sum, source.PlaceOf(change.Pos())}
		if byKey[k] == nil {
			byKey[k], changes = change, append(changes, change)
		}
		shares[byKey[k]] = append(shares[byKey[k]], one.hosts)
	}
	for _, change := range changes {
		change.Hosts = book.union(shares[change])
	}
	return changes
}

// firstDifference finds a value that one side gives a host, in some play, and the other in none.
func firstDifference(sides [2][]received) (before, after received, differs bool) {
	var own [2]received
	lacking := 0
	for side, list := range sides {
		i := slices.IndexFunc(list, func(one received) bool {
			return !slices.ContainsFunc(sides[1-side], func(other received) bool { return other.sum == one.sum })
		})
		if i >= 0 {
			lacking++
		}
		if len(list) > 0 {
			own[side] = list[max(i, 0)]
		}
	}
	return own[0], own[1], lacking > 0
}

// isOfNewWork is true of a role's or a play's own variable that comes or goes. The steps that read it show more.
func isOfNewWork(c *VariableChange) bool {
	level := cmp.Or(c.After, c.Before).Reading.Winner.Level
	inInventory := level >= value.InventoryGroupVars && level <= value.PlaybookHostVarsFile
	return (c.Before == nil || c.After == nil) && !inInventory && !names.DecidesConnection(c.Name)
}

// Membership is the hosts that join and leave one group. Those of the group all come into the inventory, or leave it.
type Membership struct {
	Group  string   `json:"group"`
	Joins  []string `json:"joins"`
	Leaves []string `json:"leaves"`
}

// Memberships compares the inventories of two versions. It is sorted by group.
func Memberships(before, after []*Plan) (changes []Membership) {
	was, now := members(before), members(after)
	lacking := func(these, those map[string]bool) []string {
		return append([]string{}, slices.DeleteFunc(slices.Sorted(maps.Keys(these)), func(host string) bool { return those[host] })...)
	}
	all := slices.Concat(slices.Collect(maps.Keys(was)), slices.Collect(maps.Keys(now)))
	for _, group := range slices.Compact(slices.Sorted(slices.Values(all))) {
		if change := (Membership{group, lacking(now[group], was[group]), lacking(was[group], now[group])}); len(change.Joins)+len(change.Leaves) > 0 {
			changes = append(changes, change)
		}
	}
	return changes
}

func members(plans []*Plan) map[string]map[string]bool {
	byGroup, seen := map[string]map[string]bool{}, map[*inventory.Inventory]bool{}
	for _, p := range plans {
		given := p.Resolver.Given
		if seen[given] {
			continue
		}
		seen[given] = true
		for _, group := range given.Groups() {
			for _, host := range given.Members(group.Name) {
				if byGroup[group.Name] == nil {
					byGroup[group.Name] = map[string]bool{}
				}
				if group.Name != "ungrouped" && given.Listed(host) {
					byGroup[group.Name][given.Name(host)] = true
				}
			}
		}
	}
	return byGroup
}
