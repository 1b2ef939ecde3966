package evidence

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// FallbackComparison is the run without the text that may stand in for a fallback, but with the other overrides, which may
// switch that fallback on. It is nil where the run without any override shows as much.
func (t *Trace) FallbackComparison() *Comparison {
	if t.plan.ExtraVars.Len() < 2 {
		return nil
	}
	standings := t.standings()
	if !slices.ContainsFunc(slices.Collect(maps.Values(standings)), func(one *standing) bool { return one.isUnset }) {
		return nil
	}
	steering := t.steeringNames()
	mayStandIn := func(mark value.Mark) bool {
		return standings.at(mark.Origin).isUnset && !steering[mark.Origin.Name] && !isSwitch(value.Marks{mark})
	}
	without, places := map[string]bool{}, map[plan.Place]bool{}
	for step := range t.plan.Described() {
		marks := step.Marks()
		standIns := marks.Overrides().Where(mayStandIn).Names()
		for _, guard := range step.Guards {
			marks = marks.Union(guard.Marks)
		}
		if len(standIns) > 0 && len(marks.From(value.FromOverride).Names()) > len(standIns) {
			places[plan.PlaceOf(step.Site)] = true
			for _, name := range standIns {
				without[name] = true
			}
		}
	}
	if len(places) == 0 {
		return nil
	}
	return &Comparison{Omission{Names: slices.Collect(maps.Keys(without))}, plan.Focus{Files: true, Tasks: func(site vars.Site) bool { return places[plan.PlaceOf(site)] }}}
}

// steeringNames are the overrides that pick hosts, files or tasks.
func (t *Trace) steeringNames() map[string]bool {
	names := map[string]bool{}
	note := func(marks value.Marks) {
		for _, mark := range marks.From(value.FromOverride) {
			names[mark.Origin.Name] = true
		}
	}
	for _, play := range t.plan.Plays {
		note(play.Pattern.Value.AllMarks())
	}
	for _, made := range t.plan.Decisions {
		if made.Guard.Kind != vars.Looping {
			note(made.Guard.Marks)
		}
	}
	return names
}
