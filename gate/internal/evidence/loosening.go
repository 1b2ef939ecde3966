package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// loosening is a condition of protective work that has an override in it, and that only a run can settle.
// Where it is sure to hold without the override, that has switched the work off for some hosts.
type loosening struct {
	guard *vars.Guard
	hosts *inventory.HostSet
}

func (t *Trace) loosenings(p *plan.Plan) (byTask map[*playbook.Task][]loosening) {
	for steps := range p.Visits() {
		for _, step := range steps {
			for _, guard := range step.Guards {
				if guard.Kind != vars.Testing || guard.Truth != vars.Maybe || guard.Doubted || len(overridesIn(guard.Reading.Value)) == 0 || t.protective.WorkOf(step) == "" {
					continue
				}
				hosts := step.Hosts()
				for i := 0; i < len(steps) && step.Item != nil; i++ {
					// An item that an override adds takes nothing from the others.
					if !isOpenAt(steps[i], guard) {
						hosts = hosts.Without(steps[i].Hosts())
					}
				}
				lazy.Put(&byTask, step.Task, append(byTask[step.Task], loosening{guard, hosts}))
			}
		}
	}
	return byTask
}

// isOpenAt reports whether only a run can settle, for the step, the condition that a guard is of.
func isOpenAt(step *plan.Step, condition *vars.Guard) bool {
	return slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool {
		return guard.Truth != vars.Yes && guard.Reading.Written == condition.Reading.Written
	})
}
