package vars

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// definedNames are the names of a run's tables of variables, of which there are only ever more.
type definedNames struct {
	sorted []string
	tables int
}

// Names returns every name that may have a definition here, sorted.
func (s *Scope) Names() []string {
	run, known := s.Run, &s.Run.names
	if tables := run.References.Tables()[known.tables:]; len(tables) > 0 {
		known.sorted, known.tables = withNames(known.sorted, keysOf(tables...)), known.tables+len(tables)
	}
	more := slices.Concat(keysOf(run.ExtraVars), s.taskInventoryVars().Names(), slices.Collect(maps.Keys(run.setFacts)), slices.Collect(maps.Keys(run.includeVars)))
	for _, name := range []string{"ansible_user", "ansible_connection"} {
		if run.Command.Has(connectionFallbacks[name].option) {
			more = append(more, name)
		}
	}
	return withNames(known.sorted, more)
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
