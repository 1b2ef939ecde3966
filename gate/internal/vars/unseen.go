package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// unseenSetters may give variables values that the gate never sees. A report keeps to the repo's values, and a verdict allows for others.
type unseenSetters struct {
	// facts match the names that a set_fact may have made.
	facts []value.Pattern
	// file says that a file of variables could not be found or named, and module that one has run whose code is not at hand.
	file, module bool
}

// NoteUnnamedFact is told what a set_fact may call a value of the repo's own.
func (r *Run) NoteUnnamedFact(pattern value.Pattern) {
	if !slices.Contains(r.unseen.facts, pattern) {
		r.unseen.facts = append(r.unseen.facts, pattern)
		r.lasting.forget()
	}
}

// NoteUnseenModule is told of a module that may have returned facts of any name.
func (r *Run) NoteUnseenModule() { r.noteUnseen(&r.unseen.module) }

func (r *Run) noteUnseen(setter *bool) {
	if !*setter {
		*setter = true
		r.lasting.forget()
	}
}

// GoesFurther is asked where a Wary run allows for more than another would.
func (r *Run) GoesFurther() bool {
	r.HasFallbacks = r.HasFallbacks || r.Wary
	return r.Wary
}

// mayBeSetUnseen is true of a variable that one of those, a module, a dynamic inventory or an answer to a prompt may have set.
func (s *Scope) mayBeSetUnseen(reading *Reading, winner *Binding) bool {
	level := value.CommandLineOption
	if winner != nil {
		level = winner.Level
	}
	standIn, dynamic := s.Run.Inventory.StandIn()
	isBeatenBy := func(setter value.Level) bool { return winner == nil || level < setter && s.Run.GoesFurther() }
	switch {
	case level == 0 || level > value.SetFact || s.Run.RepoAlone:
		return false
	case level == value.PlayPrompt, winner == nil && reading.Doubt.Cause == value.Fact, level <= value.RoleDefaults && s.Run.unseen.file:
		return true
	case s.Run.unseen.module && isBeatenBy(value.HostFacts):
		return true
	case dynamic && isBeatenBy(value.InventoryHostVars) && s.host != noHost && s.IsIn(s.Run.Single(standIn)):
		return true
	}
	return slices.ContainsFunc(s.Run.unseen.facts, func(pattern value.Pattern) bool { return pattern.Matches(reading.Name) })
}

// steadied takes the mark of an unseen setter off a reading that comes out the same whatever that sets. Most do.
func (s *Scope) steadied(reading *Reading, evaluate func(*Scope) *Reading) *Reading {
	if reading.Unsteady != ByUnseenSetter || s.afterFailure || !reading.Value.Known() {
		return reading
	}
	if other := evaluate(s.AfterFailure()).Value; !other.Known() || !value.Same(other, reading.Value) {
		return reading
	}
	steady := *reading
	steady.Unsteady = Steady
	return &steady
}
