package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// loosening is a condition of protective work that has an override in it, and that only a run can settle.
// Where it hangs on less without the override, that has switched the work off for some hosts. So may an override that is unsettled in it.
type loosening struct {
	guard *vars.Guard
	hosts *inventory.HostSet
	call  plan.Call
}

func (t *Trace) loosenings(p *plan.Plan) (byTask map[*playbook.Task][]loosening) {
	for steps := range p.Visits() {
		for _, step := range steps {
			for _, guard := range step.Guards {
				if !mayLoosen(guard) || t.isDigested && endsForSome(guard) || t.protective.WorkOf(step) == "" {
					continue
				}
				hosts := step.Hosts()
				for i := 0; i < len(steps) && step.Item != nil; i++ {
					// An item that an override adds takes nothing from the others.
					if !isOpenAt(steps[i], guard) {
						hosts = hosts.Without(steps[i].Hosts())
					}
				}
				lazy.Put(&byTask, step.Task, append(byTask[step.Task], loosening{guard, hosts, plan.CallAt(step.Site)}))
			}
		}
	}
	return byTask
}

func mayLoosen(guard *vars.Guard) bool {
	if endsForSome(guard) {
		return len(guard.Marks.From(value.FromOverride)) > 0
	}
	if guard.Truth != vars.Maybe || guard.Doubted {
		return false
	}
	return guard.Kind == vars.Testing && len(overridesIn(guard.Reading.Value)) > 0 || guard.Kind == vars.Choosing && len(unsettledIn(guard.Reading.Value)) > 0
}

// endsForSome is true of a condition that holds for an end_host or the like. A later step is under it only where another is open.
func endsForSome(guard *vars.Guard) bool {
	return guard.Kind == vars.Testing && guard.Truth == vars.Yes && guard.Task != nil && guard.Task.Module == "meta"
}

// isAsOpenAt is isOpenAt, where the step's own condition also hangs on every fact that the guard does.
func isAsOpenAt(step *plan.Step, condition *vars.Guard) bool {
	if endsForSome(condition) || len(condition.Marks.From(value.FromResult)) > 0 {
		// Which facts show in a result hangs on how far a plan has worked its task out.
		return isOpenAt(step, condition)
	}
	return slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool {
		isFurther := func(fact string) bool { return len(namedAs(fact, guard.Marks)) == 0 }
		return isOpenFor(guard, condition) && !slices.ContainsFunc(condition.Marks.From(value.FromFact).Names(), isFurther)
	})
}

// isOpenAt reports whether only a run can settle, for the step, the condition that a guard is of.
func isOpenAt(step *plan.Step, condition *vars.Guard) bool {
	return slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool { return isOpenFor(guard, condition) })
}

func isOpenFor(guard, condition *vars.Guard) bool {
	return guard.Truth != vars.Yes && guard.Reading.Written == condition.Reading.Written || endsForSome(condition) && guard.Task == condition.Task
}
