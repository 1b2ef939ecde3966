package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Attempt is a stretch of tasks that hosts may leave by a failure, and still take others: the body of a block, or a play with forced handlers.
type Attempt struct {
	// settled says that the hosts which failed in it have gone by now.
	settled bool
}

// Settle ends an attempt after which no host that failed in it goes on.
func (r *Run) Settle(a *Attempt) {
	a.settled = true
	r.lasting.changeCircumstance(attemptsUnderWay)
}

// DoubtWrites is told that hosts may go on which have missed any task, as after clear_host_errors.
func (r *Run) DoubtWrites() {
	r.writesInDoubt = !r.Exact
	r.lasting.forget()
}

// Attempting returns a view inside an attempt.
func (s *Scope) Attempting(a *Attempt) *Scope {
	view := s.View()
	view.attempts = append(slices.Clip(s.attempts), a)
	return view
}

// SkippedBy returns the binding as one that a failure in an attempt may have kept from being made.
func (b Binding) SkippedBy(a *Attempt) Binding {
	b.skippedBy = append(slices.Clip(b.skippedBy), a)
	return b
}

// IsIntact reports whether nothing has failed in the attempt for a host that is here.
func (s *Scope) IsIntact(a *Attempt) bool { return a.settled || slices.Contains(s.attempts, a) }

func (s *Scope) mayHaveFailedIn(attempts []*Attempt) bool {
	if !slices.ContainsFunc(attempts, func(a *Attempt) bool { return !a.settled }) {
		return false
	}
	if s.Run.lasting.readCircumstance(attemptsUnderWay); s.hostOnly {
		s.notePassing()
	}
	return slices.ContainsFunc(attempts, func(a *Attempt) bool { return !s.IsIntact(a) })
}

// maySkip reports whether the scope's host may have come here by a failure that skipped the binding.
func (s *Scope) maySkip(b Binding) bool {
	return s.mayHaveFailedIn(b.skippedBy) || s.Run.writesInDoubt && b.isOfTask()
}

// mayLack is maySkip, and also allows for a host that is read after it has dropped out of the run.
func (s *Scope) mayLack(b Binding) bool {
	return s.maySkip(b) || s.hostOnly && !s.Run.Exact && s.Run.hostFacts.contacted && b.isOfTask()
}

func (b Binding) isOfTask() bool { return b.Level == value.SetFact || b.Level == value.IncludeVars }
