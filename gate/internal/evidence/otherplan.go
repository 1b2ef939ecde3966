package evidence

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// otherPlan finds what a plan without some overrides has at each place. A nil plan has nothing anywhere.
type otherPlan struct {
	*plan.Plan
	steps    map[plan.Place][]*plan.Step
	settings map[plan.Place][]*plan.Connection
	answers  map[questionKey]*answers
}

// answers are the values that the hosts have at one place.
type answers struct {
	// byHash has them by their plan.Hash.
	byHash  map[uint64][]*holders
	inOrder []*holders
	// lines and locations are nil until they are asked for.
	lines     lineSet
	locations map[inventory.HostID][]*locations
	// severalFor are the hosts that have more than one, as in the turns of a loop.
	severalFor *inventory.HostSet
}

// questionKey is a question without its value.
type questionKey struct {
	place   plan.Place
	reader  string
	pos     source.Pos
	setting plan.Setting
}

// holders are the hosts that have one value at a place.
type holders struct {
	value *value.Value
	hosts []*inventory.HostSet
	steps []*plan.Step
}

func index(p *plan.Plan) *otherPlan {
	other := &otherPlan{Plan: cmp.Or(p, &plan.Plan{}), steps: map[plan.Place][]*plan.Step{}, settings: map[plan.Place][]*plan.Connection{}}
	for step := range other.Described() {
		if place := plan.PlaceOf(step.Site); !step.Doubted() {
			other.steps[place] = append(other.steps[place], step)
		}
	}
	for _, connection := range other.Connections {
		if !connection.Doubted() {
			other.settings[connection.Place] = append(other.settings[connection.Place], connection)
		}
	}
	return other
}

// answersTo sorts the hosts by what they have at a question's place. That is done once, however many classes and turns ask.
func (other *otherPlan) answersTo(q *question) *answers {
	key := questionKey{place: q.place}
	if q.read != nil {
		key.reader, key.pos = q.read.name, q.read.pos
	} else {
		key.setting = *q.setting
	}
	if known := other.answers[key]; known != nil {
		return known
	}
	all := lazy.At(&other.answers, key)
	if q.read == nil {
		for _, connection := range other.settings[q.place] {
			if connection.Setting == *q.setting {
				all.add(connection.Reading.Value, connection.Hosts())
			}
		}
		return all
	}
	for _, step := range other.steps[q.place] {
		if was := q.read.find(step); was != nil {
			own := all.add(was.Value, step.Hosts())
			own.steps = append(own.steps, step)
		}
	}
	all.findSeveral()
	return all
}

func (all *answers) add(v *value.Value, hosts *inventory.HostSet) *holders {
	hash := plan.Hash(v)
	i := slices.IndexFunc(all.byHash[hash], func(h *holders) bool { return value.Same(h.value, v) })
	if i < 0 {
		i = len(all.byHash[hash])
		added := &holders{value: v}
		lazy.Put(&all.byHash, hash, append(all.byHash[hash], added))
		all.inOrder = append(all.inOrder, added)
	}
	own := all.byHash[hash][i]
	own.hosts = append(own.hosts, hosts)
	return own
}

func (h *holders) allHosts() *inventory.HostSet {
	h.hosts = append(h.hosts[:0], inventory.Union(h.hosts...))
	return h.hosts[0]
}

func (all *answers) findSeveral() {
	if len(all.inOrder) < 2 {
		return
	}
	counts := map[inventory.HostID]int{}
	var several []inventory.HostID
	for _, one := range all.inOrder {
		for _, host := range one.allHosts().IDs() {
			if counts[host]++; counts[host] == 2 {
				several = append(several, host)
			}
		}
	}
	all.severalFor = inventory.NewHostSet(several...)
}

// holdersOf returns those that have the question's own value.
func (other *otherPlan) holdersOf(q *question) []*holders {
	return slices.DeleteFunc(slices.Clone(other.answersTo(q).byHash[plan.Hash(q.actual)]), func(h *holders) bool { return !alike(h.value, q.actual) })
}

// changed returns those of hosts that have nothing like the question's value in the other plan.
func (other *otherPlan) changed(q *question, hosts *inventory.HostSet) *inventory.HostSet {
	if q.targets != nil {
		return other.addedTargets(q.targets, hosts)
	}
	several := hosts.Within(other.answersTo(q).severalFor)
	hosts = hosts.Without(several)
	for _, h := range other.holdersOf(q) {
		hosts = hosts.Without(h.allHosts())
		// The owner of one file is no reason to give it another.
		for _, step := range h.steps {
			if several.Within(step.Hosts()) != nil && other.isSameWork(q, step) {
				several = several.Without(step.Hosts())
			}
		}
	}
	return inventory.Union(hosts, several)
}

// isSameWork reports whether a step of the other plan has the question's further arguments too.
// In the very same turn, one that an override has made new is left aside, since it is judged by itself.
func (other *otherPlan) isSameWork(q *question, was *plan.Step) bool {
	isSameTurn := was.Order == q.step.Order && was.Turn == q.step.Turn
	return !slices.ContainsFunc(q.step.Args, func(arg *vars.Reading) bool {
		if before := was.Arg(arg.Name); before != nil && (alike(before.Value, arg.Value) || value.Same(before.Value, arg.Value)) {
			return false
		}
		return !isSameTurn || !arg.Value.HoldsOverride() || len(other.holdersOf(&question{place: q.place, read: argument(arg.Name), actual: arg.Value})) > 0
	})
}
