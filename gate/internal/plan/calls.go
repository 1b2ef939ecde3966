package plan

import (
	"hash/maphash"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Call is a task with the way that leads to it. A role that two plays use has two calls of each task, and every plan has the same two.
type Call struct {
	Place
	route uint64
}

var routeSeed = maphash.MakeSeed()

// CallAt is that of a site's task.
func CallAt(site vars.Site) Call {
	var route uint64
	for f := site.Frame; f != nil; f = f.Parent {
		if f.Task != nil {
			route = route*31 + maphash.Comparable(routeSeed, f.Task)
		}
	}
	return Call{PlaceOf(site), route}
}

// Calls has every one that some host comes to.
func (p *Plan) Calls() map[Call]bool {
	calls := map[Call]bool{}
	for _, step := range p.Steps {
		calls[CallAt(step.Site)] = true
	}
	return calls
}

// Unfailed has the steps that no failure keeps from running, of those that an override causes and the hosts get over.
func (p *Plan) Unfailed() []*Step {
	var failures []*vars.Guard
	for _, made := range p.Decisions {
		if made.Guard.Kind == vars.Failing {
			failures = append(failures, made.Guard)
		}
	}
	if len(failures) == 0 {
		return p.Steps
	}
	return slices.DeleteFunc(slices.Clone(p.Steps), func(step *Step) bool {
		return slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool { return guard.Kind == vars.Failing && slices.Contains(failures, guard) })
	})
}

// HostsByCall has the hosts that come to each call among some steps, unless only a doubt leads them there.
func HostsByCall(steps []*Step) map[Call]*inventory.HostSet {
	sets := map[Call][]*inventory.HostSet{}
	for _, step := range steps {
		if !step.Doubted() {
			at := CallAt(step.Site)
			sets[at] = append(sets[at], step.Hosts())
		}
	}
	hosts := make(map[Call]*inventory.HostSet, len(sets))
	for at, all := range sets {
		hosts[at] = inventory.Union(all...)
	}
	return hosts
}

// Rerouted has the hosts that take a task by a call which the other plan lacks. So it goes where a role that runs once is first skipped.
func (p *Plan) Rerouted(other *Plan) map[*playbook.Task]*inventory.HostSet {
	known, hosts := other.Calls(), map[*playbook.Task]*inventory.HostSet{}
	for _, step := range p.Steps {
		if !known[CallAt(step.Site)] {
			hosts[step.Task] = inventory.Union(hosts[step.Task], step.Hosts())
		}
	}
	return hosts
}

// furtherCalls counts, host by host, the calls among the steps of one task beyond the first.
func furtherCalls(steps []*Step) (count int) {
	var all []*inventory.HostSet
	for _, hosts := range HostsByCall(steps) {
		all, count = append(all, hosts), count+hosts.Len()
	}
	return count - inventory.Union(all...).Len()
}
