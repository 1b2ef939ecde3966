package evidence

import (
	"hash/maphash"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// call is a task with the way that leads to it. A role that two plays use has two calls of each task, and every plan has the same two.
type call struct {
	plan.Place
	route uint64
}

var routeSeed = maphash.MakeSeed()

func callAt(site vars.Site) call {
	var route maphash.Hash
	route.SetSeed(routeSeed)
	for _, outer := range site.Enclosing() {
		maphash.WriteComparable(&route, outer)
	}
	return call{plan.PlaceOf(site), route.Sum64()}
}

func callsOf(p *plan.Plan) map[call]bool {
	calls := map[call]bool{}
	for _, step := range p.Steps {
		calls[callAt(step.Site)] = true
	}
	return calls
}

// reroutedIn has the hosts that take a task by a call which the other plan lacks. So it goes where a role that runs once is first skipped.
func reroutedIn(p, other *plan.Plan) map[*playbook.Task]*inventory.HostSet {
	known, hosts := callsOf(other), map[*playbook.Task]*inventory.HostSet{}
	for _, step := range p.Steps {
		if !known[callAt(step.Site)] {
			hosts[step.Task] = inventory.Union(hosts[step.Task], step.Hosts())
		}
	}
	return hosts
}
