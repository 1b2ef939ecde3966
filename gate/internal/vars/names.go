package vars

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// definedNames are the names that a run has come upon, of which there are only ever more.
type definedNames struct {
	// inTables has those of the first tables of variables.
	inTables []string
	tables   int
	// all holds while the run has as many of the others as in counts.
	all    []string
	counts nameCounts
	// fitting has those of all that fit a name.
	fitting map[value.Pattern][]string
}

type nameCounts struct {
	inventory                            *inventory.Vars
	inInventory, tables, facts, included int
}

// Names returns every name that may have a definition here, sorted. The caller must not change them.
func (s *Scope) Names() []string {
	run, known, listed := s.Run, &s.Run.names, s.taskInventoryVars()
	tables := run.References.Tables()
	counts := nameCounts{listed, len(listed.Names()), len(tables), len(run.setFacts), len(run.includeVars)}
	if counts == known.counts {
		return known.all
	}
	known.inTables, known.tables = withNames(known.inTables, keysOf(tables[known.tables:]...)), len(tables)
	more := slices.Concat(keysOf(run.ExtraVars), listed.Names(), slices.Collect(maps.Keys(run.setFacts)), slices.Collect(maps.Keys(run.includeVars)))
	for _, name := range []string{"ansible_user", "ansible_connection"} {
		if run.Command.Has(connectionFallbacks[name].option) {
			more = append(more, name)
		}
	}
	known.all, known.counts, known.fitting = slices.Clip(withNames(known.inTables, more)), counts, nil
	return known.all
}

// namesFitting are those that a name which is not known may turn out to be.
func (s *Scope) namesFitting(name *value.Value) []string {
	all, pattern := s.Names(), name.Pattern()
	fitting, known := s.Run.names.fitting[pattern]
	if !known {
		fitting = slices.DeleteFunc(slices.Clone(all), func(candidate string) bool { return !pattern.Matches(candidate) })
		lazy.Put(&s.Run.names.fitting, pattern, fitting)
	}
	return fitting
}

func keysOf(tables ...*value.Mapping) (names []string) {
	for _, table := range tables {
		for _, entry := range table.Entries() {
			names = append(names, entry.Key.Text)
		}
	}
	return names
}

// withNames merges names into a sorted list, and returns a new one.
func withNames(sorted, names []string) []string {
	slices.Sort(names)
	all := make([]string, 0, len(sorted)+len(names))
	for _, name := range slices.Compact(names) {
		at, has := slices.BinarySearch(sorted, name)
		if all, sorted = append(all, sorted[:at]...), sorted[at:]; !has {
			all = append(all, name)
		}
	}
	return append(all, sorted...)
}
