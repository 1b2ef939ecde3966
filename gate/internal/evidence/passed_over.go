package evidence

import (
	"reflect"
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
	for _, flow := range further {
		isKnown := func(known Flow) bool {
			return known.Name == flow.Name && known.Sink == flow.Sink && known.Effect == flow.Effect && reflect.DeepEqual(known.Circumstances, flow.Circumstances)
		}
		if flow.Sink == Protection && flow.From == "override" && slices.Contains(names, flow.Name) && !slices.ContainsFunc(flows, isKnown) {
			flows = append(flows, flow)
		}
	}
	return flows
}

// WithFurtherLandings does the same for landings.
func WithFurtherLandings(landings, further []Landing, p *plan.Plan) []Landing {
	names := passingOver(p)
	for _, one := range further {
		isKnown := func(known Landing) bool {
			return known.Name == one.Name && known.Changes == one.Changes && known.Protective == one.Protective && slices.Equal(known.Effects, one.Effects)
		}
		if len(one.Effects) > 0 && slices.Contains(names, one.Name) && !slices.ContainsFunc(landings, isKnown) {
			landings = append(landings, one)
		}
	}
	return landings
}

func passingOver(p *plan.Plan) (names []string) {
	for _, marks := range p.PassedOver {
		names = append(names, marks.Names()...)
	}
	return names
}
