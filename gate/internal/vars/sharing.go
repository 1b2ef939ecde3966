package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// A reading is kept as widely as it holds: for its own scope, for every class at one task, or from task to task.

// worked is readings that hold in the same places.
type worked struct {
	variables map[string]settled
	templates map[*value.Value]settled
}

// settled is a reading with how far it holds.
type settled struct {
	*Reading
	// particular says that it may not hold for other classes, and passing that it may not at other tasks.
	particular, passing bool
	// underWay is set, with no reading, on a template that is being filled in.
	underWay bool
}

// tally counts the reads so far that would make a reading particular, and passing.
type tally struct{ particular, passing int }

func (s *Scope) tally() tally {
	// Each record names the class that it was made for.
	return tally{s.Class.particular + len(s.Run.Lookups) + len(s.Run.Escapes) + len(s.Run.Reevaluated), s.Run.lasting.passing}
}

func (s *Scope) settle(reading *Reading, before tally) settled {
	now := s.tally()
	// What is worked out after something was forgotten goes on no lasting shelf, and so would outlive the next time.
	outdated := s.stack.lasting.era != s.Run.lasting.era
	return settled{Reading: reading, particular: now.particular != before.particular, passing: now.passing != before.passing || outdated}
}

// shelves are where the scope looks for a reading, beside its own. Any may be nil.
func (s *Scope) shelves() [3]*worked {
	forAll, forOne := s.lastingShelves()
	return [3]*worked{forAll, forOne, s.common}
}

// shelfFor is the widest place where a new reading holds.
func (s *Scope) shelfFor(done settled) *worked {
	switch forAll, forOne := s.lastingShelves(); {
	case done.hasTable:
	case !done.passing && !done.particular && forAll != nil:
		return forAll
	case !done.passing && forOne != nil:
		return forOne
	case !done.particular && s.common != nil && len(done.Reads) > 0:
		return s.common
	}
	return &s.memo.worked
}

func (s *Scope) settledVariable(name string) *Reading {
	if done := s.memo.variables[name]; done.Reading != nil {
		return s.reuse(done)
	}
	for _, shelf := range s.shelves() {
		if shelf != nil && shelf.variables[name].Reading != nil {
			return s.reuse(shelf.variables[name])
		}
	}
	return nil
}

func (s *Scope) sharedTemplate(leaf *value.Value) *Reading {
	for _, shelf := range s.shelves() {
		if shelf != nil && shelf.templates[leaf].Reading != nil {
			return s.reuse(shelf.templates[leaf])
		}
	}
	return nil
}

func (s *Scope) settleVariable(done settled) { lazy.Put(&s.shelfFor(done).variables, done.Name, done) }

// reuse counts an earlier reading towards the one under way.
func (s *Scope) reuse(done settled) *Reading {
	if done.particular {
		s.Class.particular++
	}
	if done.passing {
		s.notePassing()
	}
	return done.Reading
}
