package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// A walk keeps to the values of a run that goes well, so that a report shows those. This file has what a verdict needs beside them.

// Unsteadiness is what may give a reading another value.
type Unsteadiness uint8

// The kinds. A reading has the last of those that it rests on.
const (
	Steady Unsteadiness = iota
	// ByUnseenSetter is something that may set a variable out of the gate's sight.
	ByUnseenSetter
	// ByOtherHosts is their failing, or their being in an earlier batch.
	ByOtherHosts
	// BySkippedWrite is a failure that the host itself has got over.
	BySkippedWrite
)

func (s *Scope) unsteadiness(reading *Reading, bindings []Binding) Unsteadiness {
	var byOthers bool
	switch name := reading.Name; {
	case s.Run.Exact:
	case slices.ContainsFunc(bindings, s.maySkip):
		return BySkippedWrite
	case reading.Doubt.Cause == value.Batch:
		byOthers = true
	case len(bindings) == 0:
		byOthers = s.hostOnly && s.play.Batches.Sharing
	case name == "groups" || name == "hostvars":
		byOthers = s.play.Batches.Sharing || s.Run.InventoryUnsteady
	case name == "group_names":
		byOthers = s.mayLackGroups()
	case bindings[0].Level == 0:
		byOthers = slices.Contains(playHostNames, name) && s.Run.hostFacts.contacted && s.play.Hosts.Len() > 1
	default:
		byOthers = slices.ContainsFunc(bindings, s.mayLack) || s.mayLackGroupOf(bindings[0]) || bindings[0].Level == value.SetFact && s.Run.sharedInBatches[name]
	}
	var winner *Binding
	if len(bindings) > 0 {
		winner = &bindings[0]
	}
	switch {
	case byOthers:
		return ByOtherHosts
	case !s.Run.Exact && s.mayBeSetUnseen(reading, winner):
		return ByUnseenSetter
	}
	return Steady
}

// AfterFailure returns the view in which each write that a failure may have skipped is in doubt.
func (s *Scope) AfterFailure() *Scope {
	view := s.View()
	view.afterFailure = true
	return view
}

// orAnother is the value of a variable in that view, where other hosts or an unseen setter may have made it anything.
func (s *Scope) orAnother(reading *Reading, v *value.Value) *value.Value {
	if !s.afterFailure || reading.Unsteady == Steady || v.Kind == value.Object {
		return v
	}
	isOwn := reading.Winner == nil || reading.Winner.Level == 0 || s.Run.sharedInBatches[reading.Name] || reading.Doubt.Cause == value.Batch
	if (reading.Unsteady != ByOtherHosts || !isOwn) && !s.mayBeSetUnseen(reading, reading.Winner) {
		return v
	}
	reason := value.Outcome.Because("what the run has done by then")
	return value.Either(reason, nil, v, value.NewUnknown(reason, nil))
}

// withFallbacks adds to a reading each value that it may have after a failure, if that steers the run or holds further text of an override.
func (s *Scope) withFallbacks(reading *Reading, evaluate func(*Scope) *Reading) *Reading {
	if reading.Unsteady == Steady || s.afterFailure || s.stack.current != nil {
		return reading
	}
	steers := reading.Unsteady == BySkippedWrite && s.isSteeredBy(reading)
	if !steers && !s.mayFallBackOnOverride(reading) {
		return reading
	}
	other, usual := evaluate(s.AfterFailure()), suppliedIn(reading.Value)
	fallbacks := slices.DeleteFunc(slices.Clone(other.Value.Alternatives()), func(one *value.Value) bool {
		isNew := steers && one.Known() && !value.Same(one, reading.Value)
		return one.Kind >= value.Undefined || !isNew && !slices.ContainsFunc(suppliedIn(one), func(text supplied) bool { return !slices.Contains(usual, text) })
	})
	if len(fallbacks) == 0 {
		return reading
	}
	s.Run.HasFallbacks = s.Run.HasFallbacks || !steers
	both := reading.Holding(value.Either(value.Outcome.Because("whether an earlier task fails"), nil, append([]*value.Value{reading.Value}, fallbacks...)...))
	both.Reads = slices.Concat(reading.Reads, other.Reads)
	return both
}

// isSteeredBy is true of what names a file, a role, a group, a host or a handler.
func (s *Scope) isSteeredBy(reading *Reading) bool {
	return slices.Contains([]string{"hosts", "notify", "src"}, reading.Name) || s.Task != nil && s.Task.Plugin().Is(catalogue.Steers) && s.Task.Module != "set_fact"
}

// mayFallBackOnOverride is false in a plan that only serves to show changes.
func (s *Scope) mayFallBackOnOverride(reading *Reading) bool {
	if s.Run.OnlyCompared || !s.Run.FollowsAnything() {
		return false
	}
	d := s.Dependence()
	return d.NamesOverride() || d.OnOverride() && reading.Unsteady == BySkippedWrite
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

// mayDiffer is true of a reading that something unread, or a run that goes otherwise, may change.
func (r *Reading) mayDiffer() bool { return r.InDoubt() || r.Unsteady != Steady }

// Unless returns the guards of the tasks that hosts take if they do not stop under guards. Where those are sure only as far
// as the gate can see, or in a run that goes well, the tasks are still walked.
func Unless(guards []*Guard) []*Guard {
	// What was done under the guards themselves has not been done for these hosts.
	guards = Apart(guards)
	if slices.ContainsFunc(guards, func(guard *Guard) bool { return guard.Doubted }) {
		// The doubt is on the stop, and not on what comes after it.
		for _, guard := range guards {
			guard.Doubted = false
		}
		return guards
	}
	i := slices.IndexFunc(guards, func(guard *Guard) bool { return guard.Reading.mayDiffer() })
	if i < 0 || !AllSure(guards) {
		return guards
	}
	inDoubt := slices.ContainsFunc(guards, func(guard *Guard) bool { return guard.Reading.InDoubt() })
	return append(slices.Clip(guards), &Guard{Truth: Maybe, Reading: guards[i].Reading, Task: guards[i].Task, Doubted: true, Standby: !inDoubt})
}
