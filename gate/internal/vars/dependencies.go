package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// dependencies knows which variables were made from which others, so that a change outdates only the readings that it reaches.
type dependencies struct {
	// clock counts the changes so far.
	clock, allChangedAt int
	variables           map[string]*dependency
	// circumstances has what else a reading may rest on, such as a guard.
	circumstances map[any]*dependency
	// reader is the innermost variable that is being worked out.
	reader *dependency
}

// dependency is a variable, or a circumstance.
type dependency struct {
	changedAt int
	// isRead says that it was read since then. If it was not, its readers are outdated already.
	isRead  bool
	readers []*dependency
	reads   map[*dependency]struct{}
	// writtenAt is the Order of the latest task that sets it. There each class sees its own writes alone.
	writtenAt int
	// forAll is its latest reading in which the hosts did not differ.
	forAll kept
}

func (all *dependencies) variable(name string) *dependency { return lazy.At(&all.variables, name) }

// read makes the variable that is being worked out rest on d.
func (all *dependencies) read(d *dependency) {
	d.isRead = true
	if reader := all.reader; reader != nil && reader != d {
		if _, known := reader.reads[d]; !known {
			lazy.Put(&reader.reads, d, struct{}{})
			d.readers = append(d.readers, reader)
		}
	}
}

func (all *dependencies) readCircumstance(key any) {
	if all.reader != nil {
		all.read(lazy.At(&all.circumstances, key))
	}
}

// change outdates every reading that rests on d, which may be nil.
func (all *dependencies) change(d *dependency) {
	if d == nil || !d.isRead {
		return
	}
	all.clock++
	d.changedAt, d.isRead = all.clock, false
	for _, reader := range d.readers {
		all.change(reader)
	}
}

func (all *dependencies) changeVariable(name string) { all.change(all.variables[name]) }

func (all *dependencies) changeVariables(table *value.Mapping) {
	for _, entry := range table.Entries() {
		all.changeVariable(entry.Key.Text)
	}
}

func (all *dependencies) changeCircumstance(key any) { all.change(all.circumstances[key]) }

func (all *dependencies) changeAll() {
	all.clock++
	all.allChangedAt = all.clock
}

// holds reports whether nothing that a reading rests on has changed since it was begun.
func (all *dependencies) holds(done settled) bool {
	return done.of != nil && done.begunAt >= max(done.of.changedAt, all.allChangedAt)
}
