package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// A reading is kept as widely as it holds: for its own scope, for every class at one task, or from task to task.

// worked is readings that hold in the same places.
type worked struct {
	variables map[*dependency]settled
	templates map[*value.Value]settled
}

// settled is a reading with how far it holds.
type settled struct {
	*Reading
	// of is the variable that it is of, or is a part of, and begunAt the clock of the run's dependencies.
	of      *dependency
	begunAt int
	// particular says that it may not hold for other classes, and passing that it may not at other tasks.
	particular, passing bool
}

// tally counts the reads so far that would make a reading particular, and passing, and the changes that would outdate it.
type tally struct{ particular, passing, changes int }

func (s *Scope) tally() tally {
	// Each record names the class that it was made for.
	return tally{s.Class.particular + len(s.Run.Lookups) + len(s.Run.Escapes) + len(s.Run.Reevaluated), s.Run.lasting.passing, s.Run.lasting.clock}
}

func (s *Scope) settle(reading *Reading, of *dependency, before tally) settled {
	now := s.tally()
	return settled{Reading: reading, of: of, begunAt: before.changes, particular: now.particular != before.particular, passing: now.passing != before.passing}
}

// shelfFor is the widest place where a reading holds that does not last.
func (s *Scope) shelfFor(done settled) *worked {
	if !done.hasTable && !done.particular && s.common != nil && len(done.Reads) > 0 {
		return s.common
	}
	return &s.memo.worked
}

func (s *Scope) settledVariable(variable *dependency) *Reading {
	if done := s.memo.variables[variable]; done.Reading != nil {
		return s.reuse(done)
	}
	if reading := s.lastingVariable(variable); reading != nil {
		return reading
	}
	if s.common != nil && s.common.variables[variable].Reading != nil {
		return s.reuse(s.common.variables[variable])
	}
	return nil
}

func (s *Scope) sharedTemplate(leaf *value.Value) *Reading {
	if s.common != nil && s.common.templates[leaf].Reading != nil {
		return s.reuse(s.common.templates[leaf])
	}
	return nil
}

func (s *Scope) settleVariable(done settled, before Class) {
	if !s.keepLasting(done, before) {
		lazy.Put(&s.shelfFor(done).variables, done.of, done)
	}
}

// reuse counts an earlier reading towards the one under way.
func (s *Scope) reuse(done settled) *Reading {
	if done.particular {
		s.Class.particular++
	}
	if l := &s.Run.lasting; done.passing || !l.holds(done) {
		s.notePassing()
	} else {
		l.read(done.of)
	}
	return done.Reading
}
