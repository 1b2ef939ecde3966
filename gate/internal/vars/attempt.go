package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Attempt is a stretch of tasks that hosts may leave by a failure, and still take others: the body of a block, or a play with forced handlers.
type Attempt struct {
	// Settled says that the hosts which failed in it have gone by now.
	Settled bool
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

// mayLack reports whether the scope's host may have come here by a failure that skipped the binding.
func (s *Scope) mayLack(b Binding) bool {
	return slices.ContainsFunc(b.skippedBy, func(a *Attempt) bool { return !a.Settled && !slices.Contains(s.attempts, a) }) ||
		// The host that is read may have dropped out of the run.
		s.hostOnly && !s.Run.Exact && s.Run.hostFacts.contacted && (b.Level == value.SetFact || b.Level == value.IncludeVars)
}

// isUnsteady is true of what hosts decide by failing, or by being in an earlier batch.
func (s *Scope) isUnsteady(name string, bindings []Binding) bool {
	switch {
	case s.Run.Exact || len(bindings) == 0:
		return false
	case name == "groups" || name == "hostvars":
		return s.play.Batches.Sharing || s.Run.InventoryUnsteady
	case bindings[0].Level == 0:
		return slices.Contains(playHostNames, name) && s.Run.hostFacts.contacted && s.play.Hosts.Len() > 1
	}
	return slices.ContainsFunc(bindings, s.mayLack) || bindings[0].Level == value.SetFact && s.Run.sharedInBatches[name]
}

// withFallbacks adds to a reading each value that it may have once a failure has skipped some write, if that holds further text of an override.
// Others are left out, so that a report shows the values of a run that goes well.
func (s *Scope) withFallbacks(reading *Reading, evaluate func(*Scope) *Reading) *Reading {
	if !reading.Unsteady || s.afterFailure || s.stack.current != nil || s.Task == nil || !s.Run.followsAnything() || !s.Dependence().NamesOverride() {
		return reading
	}
	view := s.View()
	view.afterFailure = true
	other, usual := evaluate(view), suppliedIn(reading.Value)
	fallbacks := slices.DeleteFunc(slices.Clone(other.Value.Alternatives()), func(one *value.Value) bool {
		return one.Kind >= value.Undefined || !slices.ContainsFunc(suppliedIn(one), func(text supplied) bool { return !slices.Contains(usual, text) })
	})
	if len(fallbacks) == 0 {
		return reading
	}
	both := reading.Holding(value.Either(value.Outcome.Because("whether an earlier task fails"), nil, append([]*value.Value{reading.Value}, fallbacks...)...))
	both.Reads = slices.Concat(reading.Reads, other.Reads)
	return both
}

// supplied is an override that is in a value, and with text one known stretch of it.
type supplied struct {
	origin *value.Origin
	text   string
}

func suppliedIn(v *value.Value) (all []supplied) {
	for _, mark := range v.AllMarks().Overrides() {
		all = append(all, supplied{origin: mark.Origin})
	}
	for _, one := range v.Alternatives() {
		one.Walk(func(leaf *value.Value) {
			if leaf.Kind != value.String && leaf.Parts == nil {
				return
			}
			for _, part := range leaf.TextParts() {
				for _, mark := range part.Marks.Overrides() {
					all = append(all, supplied{mark.Origin, part.Text})
				}
			}
		})
	}
	return all
}
