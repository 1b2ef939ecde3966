package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// A set_fact that an override skips leaves no mark on its variable, and nor does a file that is no longer included.
// Only the run without the override shows which variables those are.

// Steering has the overrides of a plan that skip something, or that pick a file, a group or the turns of a loop.
func Steering(p *plan.Plan) (all value.Marks) {
	for _, made := range p.Decisions {
		if made.Guard.Truth != vars.No && made.Guard.Kind == vars.Testing && (made.Task == nil || made.Task.Module != "meta") {
			continue
		}
		for _, mark := range made.Guard.Marks.From(value.FromOverride) {
			if p.ExtraVars.Get(mark.Origin.Name) != nil {
				all = all.Union(value.Marks{{Origin: mark.Origin, Via: value.Choice, Switch: mark.Switch, Found: mark.Found}})
			}
		}
	}
	return all
}

// ReadsPassedOver reports whether a plan reads a variable that an override has kept from being set.
func ReadsPassedOver(p *plan.Plan) bool {
	for name := range p.PassedOver {
		if p.References.IsReferredTo(name) {
			return true
		}
	}
	return false
}

// PassedOver has what the overrides behind such variables do to protective work and to checks.
// The trace is of a comparison, which knows less of other places than the verdict's own.
func (t *Trace) PassedOver(without *plan.Plan, difference func() Difference) Objections {
	var names []string
	for _, marks := range t.plan.PassedOver {
		names = append(names, marks.Names()...)
	}
	return Objections{
		slices.DeleteFunc(t.Flows(without, without), func(flow Flow) bool { return flow.Sink != Protection }),
		slices.DeleteFunc(t.Landings(without, nil, difference), func(one Landing) bool { return len(one.Effects) == 0 }),
	}.To(names)
}
