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

// WithFurtherChoices adds to the flows of a run what the overrides behind such variables do to protective work.
func WithFurtherChoices(flows, further []Flow, p *plan.Plan) []Flow {
	names := passingOver(p)
	further = slices.DeleteFunc(further, func(flow Flow) bool {
		return flow.Sink != Protection || flow.From != "override" || !slices.Contains(names, flow.Name)
	})
	return appendUnlike(flows, further, func(a, b Flow) bool {
		return a.Name == b.Name && a.Sink == b.Sink && a.Effect == b.Effect && slices.Equal(a.List, b.List)
	})
}

// WithFurtherLandings does the same for landings.
func WithFurtherLandings(landings, further []Landing, p *plan.Plan) []Landing {
	names := passingOver(p)
	further = slices.DeleteFunc(further, func(one Landing) bool { return len(one.Effects) == 0 || !slices.Contains(names, one.Name) })
	return appendUnlike(landings, further, func(a, b Landing) bool {
		return a.Name == b.Name && a.Changes == b.Changes && a.Protective == b.Protective && slices.Equal(a.Effects, b.Effects)
	})
}

func appendUnlike[T any](known, further []T, isLike func(a, b T) bool) []T {
	for _, one := range further {
		if !slices.ContainsFunc(known, func(other T) bool { return isLike(other, one) }) {
			known = append(known, one)
		}
	}
	return known
}

func passingOver(p *plan.Plan) (names []string) {
	for _, marks := range p.PassedOver {
		names = append(names, marks.Names()...)
	}
	return names
}
