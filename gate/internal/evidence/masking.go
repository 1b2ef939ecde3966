package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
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

// StoppingTogether names the overrides that may each leave no trace of what another stops: those that skip a task which steers
// the run and start none, and those that only repeat the repo's value where the first have left it. It is nil if none skips such a task.
func (t *Trace) StoppingTogether() []string {
	var skipping, starting value.Marks
	for _, made := range t.plan.Decisions {
		switch marks := made.Guard.Marks.From(value.FromOverride); {
		case made.Task == nil || !made.Task.Plugin().Is(catalogue.Steers):
		case made.Guard.Truth == vars.No:
			skipping = skipping.Union(marks)
		default:
			starting = starting.Union(marks)
		}
	}
	isChanged := func(name string) bool { return len(t.differing([]string{name})) > 0 && !t.repeatsAsText(name) }
	names := slices.DeleteFunc(skipping.Names(), func(name string) bool { return !isChanged(name) || len(namedAs(name, starting)) > 0 })
	if len(names) == 0 {
		return nil
	}
	return append(names, slices.DeleteFunc(t.withholding().overrides().Names(), isChanged)...)
}

func (t *Trace) differing(names []string) []string {
	return slices.DeleteFunc(sortedSet(names), func(name string) bool {
		given := t.plan.ExtraVars.Get(name)
		return given == nil || !slices.ContainsFunc(overridesIn(given), func(mark value.Mark) bool {
			return (mark.Origin.Scalar != nil || mark.Origin.Path == "") && t.differsAnywhere(mark.Origin)
		})
	})
}

func (t *Trace) differsAnywhere(origin *value.Origin) bool {
	own := t.standings().at(origin)
	return t.differs(origin, inventory.Union(slices.Concat(own.same, own.differing)...))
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
			return isKept && !known[skip{made.Task, mark.Origin}] && t.differsAnywhere(mark.Origin)
		}))
	}
	return marks
}
