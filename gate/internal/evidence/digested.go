package evidence

import (
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// A digest covers the files that the first comparisons of a run read, and must stay the same in later releases.
// So those go only by the conditions, choices and loops of tasks. Any other way to lose work is compared once the digest is made.

// Digested is the trace as far as its comparisons come before the digest.
func (t *Trace) Digested() *Trace {
	part := *t
	part.isDigested = true
	part.withholding = sync.OnceValue((&part).findWithholding)
	part.arrivals = slices.DeleteFunc(slices.Clone(t.arrivals), func(one *arrival) bool { return one.isAfterDigest })
	return &part
}

// GoesFurther reports whether the whole trace may find what Digested does not. without is the run without overrides, or nil.
func (t *Trace) GoesFurther(without *plan.Plan) bool {
	w := t.withholding()
	for _, all := range w.loosened {
		if slices.ContainsFunc(all, func(one loosening) bool { return endsForSome(one.guard) }) {
			return true
		}
	}
	return slices.ContainsFunc(t.arrivals, func(one *arrival) bool { return one.isAfterDigest }) ||
		slices.ContainsFunc(w.decisions, isAfterDigest) || w.skipsGathering || len(playsSwitchedOff(t.plan)) > 0 || w.mayRegroup && t.mayHaveOtherGroups(without)
}

func isAfterDigest(made vars.Decision) bool {
	return made.Guard.Kind == vars.Failing || made.Guard.Kind == vars.Omitting
}

func (t *Trace) mayHaveOtherGroups(without *plan.Plan) bool {
	if without == nil {
		return true
	}
	if _, isDynamic := t.plan.Resolver.Given.StandIn(); isDynamic {
		return slices.ContainsFunc(without.Steps, func(step *plan.Step) bool { return isGroupBy(step.Task) || addsHost(step.Task) })
	}
	return !slices.EqualFunc(t.plan.Plays, without.Plays, func(now, was *plan.Play) bool {
		return slices.Equal(now.Inventory.Names(now.Selected), was.Inventory.Names(was.Selected))
	})
}
