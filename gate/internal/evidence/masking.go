package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Maskable names the overrides that differ from the repo's values, and whose verdict hangs on the run that they are set against.
// repeating has those that only give the repo's own switch as text, as a form's defaults do. known is the evidence so far.
func (t *Trace) Maskable(known Objections) (changing, repeating []string) {
	for _, name := range t.differing(slices.Concat(t.choosingInWork(), t.withholding().overrideNames(), foundUnchanged(known))) {
		if t.repeatsAsText(name) {
			repeating = append(repeating, name)
		} else {
			changing = append(changing, name)
		}
	}
	return changing, repeating
}

func (t *Trace) differing(names []string) []string {
	return slices.DeleteFunc(sortedSet(names), func(name string) bool {
		given := t.plan.ExtraVars.Get(name)
		return given == nil || !slices.ContainsFunc(overridesIn(given), func(mark value.Mark) bool {
			return (mark.Origin.Scalar != nil || mark.Origin.Path == "") && t.differs(mark.Origin, nil)
		})
	})
}

// choosingInWork names the overrides that pick a part of what some task asks of a host.
func (t *Trace) choosingInWork() []string {
	var choices value.Marks
	for step := range t.plan.Described() {
		if !step.Plugin().Is(catalogue.Bookkeeping) {
			for _, reading := range slices.Concat(step.Readings(), step.Omitted) {
				choices = choices.Union(overridesIn(reading.Value).Where(isChoice))
			}
		}
	}
	return choices.Names()
}

func foundUnchanged(known Objections) (names []string) {
	for _, flow := range known.Flows {
		if flow.From == "override" && slices.Contains(flow.List, "unchanged") {
			names = append(names, flow.Name)
		}
	}
	for _, one := range known.Landings {
		if isOnlyPlain := !one.Protective && slices.Equal(one.Effects, []landing.Effect{landing.Plain}); !one.Changes && !isOnlyPlain {
			names = append(names, one.Name)
		}
	}
	return names
}

// Uncovered names the overrides that are seen to skip a task only in a plan without some others, as b is in "a and b".
func (t *Trace) Uncovered(without *plan.Plan) []string {
	type skip struct {
		task *playbook.Task
		name string
	}
	known, byTask := map[skip]bool{}, t.withholding().byTask
	for _, made := range t.withholding().decisions {
		for _, name := range made.Guard.Marks.From(value.FromOverride).Names() {
			known[skip{made.Task, name}] = true
		}
	}
	var names []string
	for _, made := range t.withholdingDecisions(without) {
		if made.Guard.Truth != vars.No || byTask[made.Task] == nil && !t.protective.mayBeWork(made.Site) {
			continue
		}
		for _, name := range made.Guard.Marks.From(value.FromOverride).Names() {
			if !known[skip{made.Task, name}] && without.ExtraVars.Get(name) != nil {
				names = append(names, name)
			}
		}
	}
	return t.differing(names)
}
