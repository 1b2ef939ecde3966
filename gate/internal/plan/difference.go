package plan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
)

// Change is a step that two plans do not share, for some hosts. Before is nil where it starts, and After where it stops.
type Change struct {
	Before, After *Step
	// Hosts are names, since each plan numbers its hosts in its own way.
	Hosts []string
	// Unknown says that only a run can tell the result, and that what it is made from differs.
	Unknown bool
}

// Step is After, or else Before.
func (c *Change) Step() *Step { return cmp.Or(c.After, c.Before) }

// Kind is "starts", "stops" or "differs".
func (c *Change) Kind() string {
	switch {
	case c.Before == nil:
		return "starts"
	case c.After == nil:
		return "stops"
	}
	return "differs"
}

// Sure is false where only a run can tell whether the step is taken.
func (c *Change) Sure() bool { return c.Step().Sure() }

// isWork leaves out what only steers a run: its effects show in the steps after it.
func isWork(step *Step) bool { return step.Unread || !step.Plugin().Is(catalogue.Steers) }

// taskKey finds a task again in another version of the repo, wherever its lines have moved.
type taskKey struct {
	role, name, module string
	handler            bool
}

func keyOf(step *Step) taskKey {
	key := taskKey{name: step.Task.Name, module: step.Plugin().Name, handler: step.Frame.InHandler}
	if role := step.Frame.Role; role != nil {
		key.role = role.Name
	}
	return key
}

// printed is a step with its fingerprint.
type printed struct {
	*Step
	fingerprint
}

// sides has what one host takes of one task, before and after.
type sides [2][]*printed

// Difference has the changes between two plans, in the order of the run. It compares the steps that are described; see Lacking.
func Difference(before, after *Plan) []*Change {
	tasks, keys := map[taskKey]*[2][]*printed{}, []taskKey{}
	plans, prints := [2]*Plan{before, after}, fingerprinter{}
	for side, p := range slices.Backward(plans[:]) {
		for _, step := range p.Steps {
			if step.Depth != Described || !isWork(step) {
				continue
			}
			key := keyOf(step)
			if tasks[key] == nil {
				tasks[key], keys = &[2][]*printed{}, append(keys, key)
			}
			tasks[key][side] = append(tasks[key][side], &printed{step, prints.of(step)})
		}
	}
	found := &changes{plans: plans, byPrints: map[changeKey]*gathered{}}
	for _, key := range keys {
		found.compare(*tasks[key])
	}
	return found.withoutMoves()
}

type changeKey struct {
	task          *playbook.Task
	before, after fingerprint
	// repeat tells apart turns of a loop that are alike.
	repeat int
	sure   bool
}

type gathered struct {
	Change
	print fingerprint
}

type changes struct {
	plans    [2]*Plan
	byPrints map[changeKey]*gathered
	order    []*gathered
}

// compare sets the steps of one task against each other, host by host.
func (c *changes) compare(steps sides) {
	if slices.EqualFunc(steps[0], steps[1], c.sameForSameHosts) {
		return
	}
	byHost, hosts := map[string]*sides{}, []string{}
	for side, list := range slices.Backward(steps[:]) {
		for _, step := range list {
			for _, id := range step.Hosts().IDs() {
				host := c.plans[side].Inventory.Name(id)
				if byHost[host] == nil {
					byHost[host], hosts = &sides{}, append(hosts, host)
				}
				// The walk goes round again where a run may, which shows nothing new unless the work differs.
				repeats := func(earlier *printed) bool { return earlier.Task == step.Task && earlier.work == step.work }
				if step.Sure() || !slices.ContainsFunc(byHost[host][side], repeats) {
					byHost[host][side] = append(byHost[host][side], step)
				}
			}
		}
	}
	for _, host := range hosts {
		repeats := map[changeKey]int{}
		for _, pair := range unmatched(*byHost[host]) {
			c.add(pair, host, repeats)
		}
	}
}

func (c *changes) sameForSameHosts(before, after *printed) bool {
	return before.fingerprint == after.fingerprint && slices.EqualFunc(before.Hosts().IDs(), after.Hosts().IDs(), func(a, b inventory.HostID) bool {
		return c.plans[0].Inventory.Name(a) == c.plans[1].Inventory.Name(b)
	})
}

// unmatched drops the steps that both sides have, and pairs the rest in order. A pair lacks a side where one list is longer.
func unmatched(steps sides) (pairs [][2]*printed) {
	var before, after []*printed
	spare := map[fingerprint]int{}
	for _, step := range steps[0] {
		spare[step.fingerprint]++
	}
	for _, step := range steps[1] {
		if spare[step.fingerprint]--; spare[step.fingerprint] < 0 {
			after = append(after, step)
		}
	}
	for _, step := range steps[0] {
		if spare[step.fingerprint]--; spare[step.fingerprint] >= 0 {
			before = append(before, step)
		}
	}
	if len(before)+len(after) == 0 && len(steps[1]) > 1 && steps[1][0].Order == steps[1][len(steps[1])-1].Order {
		// One loop has the same items, which may be in another order.
		before, after = steps[0], steps[1]
	}
	for i := range max(len(before), len(after)) {
		var pair [2]*printed
		for side, list := range (sides{before, after}) {
			if i < len(list) {
				pair[side] = list[i]
			}
		}
		if pair[0] == nil || pair[1] == nil || pair[0].fingerprint != pair[1].fingerprint {
			pairs = append(pairs, pair)
		}
	}
	return pairs
}

func (c *changes) add(pair [2]*printed, host string, repeats map[changeKey]int) {
	step, change := cmp.Or(pair[1], pair[0]), Change{}
	key := changeKey{task: step.Task, sure: step.Sure()}
	if pair[0] != nil {
		key.before, change.Before = pair[0].fingerprint, pair[0].Step
	}
	if pair[1] != nil {
		key.after, change.After = pair[1].fingerprint, pair[1].Step
	}
	repeats[key]++
	if key.repeat = repeats[key]; c.byPrints[key] == nil {
		change.Unknown = key.before.work == key.after.work && key.before.conditions == key.after.conditions
		c.byPrints[key] = &gathered{change, step.fingerprint}
		c.order = append(c.order, c.byPrints[key])
	}
	c.byPrints[key].Hosts = append(c.byPrints[key].Hosts, host)
}

// withoutMoves drops work that stops under one name or role and starts under another, on the same hosts.
func (c *changes) withoutMoves() (kept []*Change) {
	open, moved := map[string][]*gathered{}, map[*gathered]bool{}
	for _, one := range c.order {
		if one.Kind() == "differs" {
			continue
		}
		key := fmt.Sprint(one.print, slices.Sorted(slices.Values(one.Hosts)))
		if earlier := open[key]; len(earlier) > 0 && earlier[0].Kind() != one.Kind() {
			moved[earlier[0]], moved[one], open[key] = true, true, earlier[1:]
		} else {
			open[key] = append(earlier, one)
		}
	}
	for _, one := range c.order {
		if !moved[one] {
			kept = append(kept, &one.Change)
		}
	}
	slices.SortStableFunc(kept, func(a, b *Change) int { return cmp.Compare(a.Step().Order, b.Step().Order) })
	return kept
}

// Lacking has the tasks of p that must be described in full before it can be set against other, a plan of the same repo:
// those that it has worked out less of for some host, or that the host does not reach in other.
func Lacking(p, other *Plan) map[*playbook.Task]bool {
	lacking, theirs := map[*playbook.Task]bool{}, partlyDescribed(other)
	for key, hosts := range partlyDescribed(p) {
		if !slices.Equal(hosts, theirs[key]) && inventory.Union(hosts...).Without(inventory.Union(theirs[key]...)) != nil {
			lacking[key.task] = true
		}
	}
	return lacking
}

type partly struct {
	task *playbook.Task
	// hasArguments says that only the content of a file is lacking.
	hasArguments bool
}

func partlyDescribed(p *Plan) map[partly][]*inventory.HostSet {
	hosts := map[partly][]*inventory.HostSet{}
	for _, step := range p.Steps {
		if key := (partly{step.Task, step.Depth == Described}); isWork(step) && (!key.hasArguments || step.LacksContent) {
			hosts[key] = append(hosts[key], step.Hosts())
		}
	}
	return hosts
}
