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
	for _, name := range t.differing(slices.Concat(t.choosingOrWithholding().Names(), foundUnchanged(known))) {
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

// choosingOrWithholding has the overrides that pick a part of what some task asks of a host, or that may keep work from running.
func (t *Trace) choosingOrWithholding() value.Marks {
	choices := t.withholding().overrides()
	for step := range t.plan.Described() {
		if !step.Plugin().Is(catalogue.Bookkeeping) {
			for _, reading := range slices.Concat(step.Readings(), step.Omitted) {
				choices = choices.Union(overridesIn(reading.Value).Where(isChoice))
			}
		}
	}
	return choices
}

func foundUnchanged(known Objections) (names []string) {
	for _, flow := range known.Flows {
		if flow.From == "override" && slices.Contains(flow.List, "unchanged") {
			names = append(names, flow.Name)
		}
	}
	for _, one := range known.Landings {
		if isUnchangedAndTelling(one) {
			names = append(names, one.Name)
		}
	}
	return names
}

// isUnchangedAndTelling leaves out plain text outside protective work, which would pass even if it were a change.
func isUnchangedAndTelling(one Landing) bool {
	return !one.Changes && (one.Protective || !slices.Equal(one.Effects, []landing.Effect{landing.Plain}))
}

// Uncovered has the overrides, and parts of them, that are seen to skip a task only in a plan without some others, as b is in "a and b".
func (t *Trace) Uncovered(without *plan.Plan) (marks value.Marks) {
	type skip struct {
		task   *playbook.Task
		origin *value.Origin
	}
	known, byTask := map[skip]bool{}, t.withholding().byTask
	for _, made := range t.withholding().decisions {
		for _, mark := range made.Guard.Marks {
			known[skip{made.Task, mark.Origin}] = true
		}
	}
	for _, made := range t.withholdingDecisions(without) {
		if made.Guard.Truth != vars.No || byTask[made.Task] == nil && !t.protective.mayBeWork(made.Site) {
			continue
		}
		marks = marks.Union(made.Guard.Marks.From(value.FromOverride).Where(func(mark value.Mark) bool {
			name := mark.Origin.Name
			isKept := without.ExtraVars.Get(name) != nil || without.KeptKeys[name] != nil
			return isKept && !known[skip{made.Task, mark.Origin}] && t.differs(mark.Origin, nil)
		}))
	}
	return marks
}
