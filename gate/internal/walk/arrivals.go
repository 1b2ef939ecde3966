package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// arrival is an answer for hosts that only may have come to the task, so that a later time may be their first.
type arrival struct {
	*plan.Explained
	// hosts are those that have not surely come since.
	hosts  *inventory.HostSet
	guards []*vars.Guard
}

var whichArrival = value.Outcome.Because("when the host first comes to the task, since the value changes from one time to another")

// arriveAgain puts in doubt what hosts were answered before, if this may be their first time and it gives another value.
func (s cursor) arriveAgain(hosts *inventory.HostSet, open []*vars.Guard) {
	var now *plan.Explained
	for _, earlier := range s.explained.tentative {
		again := earlier.hosts.Within(hosts)
		if again == nil || s.Holds(earlier.guards) {
			continue
		}
		if now == nil {
			now = answer(s.On(hosts), s.focus.Explain)
		}
		if s.contest(earlier.Explained, now, again); len(open) == 0 {
			earlier.hosts = earlier.hosts.Without(again)
		}
	}
}

// contest keeps, for hosts, only those of the first answers that the later ones agree with.
func (s cursor) contest(first, later *plan.Explained, hosts *inventory.HostSet) {
	var kept []plan.Variable
	keep := func(variable plan.Variable, hosts *inventory.HostSet, doubted bool) {
		if hosts == nil {
			return
		}
		if variable.Class = s.Over(hosts).Class; doubted {
			variable.Reading = new(*variable.Reading)
			variable.Reading.Doubt = whichArrival
		}
		kept = append(kept, variable)
	}
	firsts, laters := byName(first.Variables), byName(later.Variables)
	for _, variable := range first.Variables {
		agreeing := slices.DeleteFunc(slices.Clone(laters[variable.Reading.Name]), func(other plan.Variable) bool {
			return other.Reading.Doubt != variable.Reading.Doubt && other.Reading.InDoubt() || !isSameAnswer(other.Reading.Value, variable.Reading.Value)
		})
		contested := variable.Class.Hosts().Within(hosts).Without(hostsOf(agreeing))
		keep(variable, variable.Class.Hosts().Without(contested), false)
		keep(variable, contested, true)
	}
	for _, variable := range later.Variables {
		if variable.Reading.Value.Kind != value.Undefined {
			keep(variable, variable.Class.Hosts().Within(hosts).Without(hostsOf(firsts[variable.Reading.Name])), true)
		}
	}
	first.Variables = kept
}

func isSameAnswer(a, b *value.Value) bool {
	return value.Same(a.Forced(), b.Forced()) || a.Kind == value.Undefined && b.Kind == value.Undefined
}

func byName(variables []plan.Variable) map[string][]plan.Variable {
	named := map[string][]plan.Variable{}
	for _, variable := range variables {
		named[variable.Reading.Name] = append(named[variable.Reading.Name], variable)
	}
	return named
}

func hostsOf(variables []plan.Variable) *inventory.HostSet {
	sets := make([]*inventory.HostSet, len(variables))
	for i, variable := range variables {
		sets[i] = variable.Class.Hosts()
	}
	return inventory.Union(sets...)
}
