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

// delegation is a delegate_to of protective work that has an override in it. That may take the work from the machine that had it.
type delegation struct {
	reading *vars.Reading
	// overrides are those in it, for any host and turn.
	overrides value.Marks
	// machines are those that the task surely acts on, by name.
	machines map[string]bool
}

func (t *Trace) delegations(p *plan.Plan) (byTask map[*playbook.Task]*delegation) {
	for _, step := range p.Steps {
		reading := step.KeywordReading("delegate_to")
		if reading != nil && byTask[step.Task] == nil && len(overridesIn(reading.Value)) > 0 && t.protective.WorkOf(step) != "" {
			lazy.Put(&byTask, step.Task, &delegation{reading: reading, overrides: overridesIn(reading.Value), machines: map[string]bool{}})
		}
	}
	for _, step := range p.Steps {
		if one := byTask[step.Task]; one != nil && !step.Doubted() {
			if reading := step.KeywordReading("delegate_to"); reading != nil {
				one.overrides = one.overrides.Union(overridesIn(reading.Value))
			}
			for _, id := range step.Hosts().IDs() {
				if name, known := machineOf(step, p.Inventory, id); known {
					one.machines[name] = true
				}
			}
		}
	}
	return byTask
}

// machineOf names the machine that a step acts on for one of its hosts.
func machineOf(step *plan.Step, hosts *inventory.Inventory, id inventory.HostID) (name string, known bool) {
	switch delegate := step.KeywordReading("delegate_to"); {
	case delegate == nil || vars.NamesNoDelegate(delegate.Value):
		return hosts.Name(id), true
	case !delegate.Value.Known():
		return "", false
	default:
		return delegate.Value.Str(), true
	}
}

// deserted returns those of hosts for which a step of the plan without overrides acts on a machine that the task now leaves alone.
func (d *delegation) deserted(without *plan.Plan, step *plan.Step, hosts *inventory.HostSet) *inventory.HostSet {
	return inventory.NewHostSet(slices.DeleteFunc(slices.Clone(hosts.IDs()), func(id inventory.HostID) bool {
		name, known := machineOf(step, without.Inventory, id)
		return !known || d.machines[name]
	})...)
}
