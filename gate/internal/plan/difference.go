package plan

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/parallel"
	"github.com/vargate/vargate/gate/internal/source"
)

// Change is a step that two plans do not share, for some hosts. Before is nil where it starts, and After where it stops.
type Change struct {
	Before, After *Step
	Hosts         *Hosts
	// Parameters names the arguments and keywords that differ, and "content" if the file does.
	Parameters []string
	// OfItem says that only a turn of a loop starts or stops, and the task itself runs in both versions.
	OfItem bool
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

func differingParts(was, now *printed) (names []string) {
	if was == nil || now == nil {
		return nil
	}
	for _, one := range slices.Concat(was.parts, now.parts) {
		if !slices.Contains(was.parts, one) || !slices.Contains(now.parts, one) {
			names = append(names, one.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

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
	parts []part
	plan  *Plan
	hosts *Hosts
	// position is its place among the steps of all the plans of its side.
	position int
}

func takeFingerprints(steps []*printed) {
	parallel.EachWith(len(steps), func() func(int) {
		prints := newFingerprinter()
		return func(i int) {
			one := steps[i]
			one.parts = one.Step.parts()
			one.fingerprint = prints.of(one.Step, one.parts)
		}
	})
}

// sides has some steps before and after, such as what one host takes of one task.
type sides [2][]*printed

// Difference has the changes between the plans of two versions, in the order of their runs. It compares the steps that are described; see Coverage.
// edited says whether a file differs between the versions. Only a task of such a file can have been renamed or moved.
func Difference(before, after []*Plan, edited func(path string) bool) []*Change {
	var all sides
	book := newHostBook()
	for side, plans := range slices.Backward([][]*Plan{before, after}) {
		for i, p := range plans {
			for _, step := range p.Steps {
				if step.Depth == Described && isWork(step) && !step.OnStandby() {
					all[side] = append(all[side], &printed{Step: step, plan: p, hosts: book.of(p, step.Hosts()), position: i<<32 + step.Order})
				}
			}
		}
	}
	takeFingerprints(slices.Concat(all[:]...))
	tasks, keys := map[taskKey]*sides{}, []taskKey{}
	for side, steps := range slices.Backward(all[:]) {
		for _, step := range steps {
			key := keyOf(step.Step)
			if tasks[key] == nil {
				tasks[key], keys = &sides{}, append(keys, key)
			}
			tasks[key][side] = append(tasks[key][side], step)
		}
	}
	found := &changes{book: book, byPrints: map[changeKey]*gathered{}, repeats: map[repeatKey]int{}}
	for _, key := range keys {
		found.compare(*tasks[key])
	}
	return found.withoutMoves(edited)
}

type changeKey struct {
	task          source.Place
	before, after fingerprint
	// repeat tells apart turns of a loop that are alike.
	repeat       int
	sure, ofItem bool
}

type gathered struct {
	Change
	step   *printed
	shares []*Hosts
}

type changes struct {
	book     *hostBook
	byPrints map[changeKey]*gathered
	order    []*gathered
	// repeats counts the like changes of the task that is being compared.
	repeats map[repeatKey]int
}

type repeatKey struct {
	changeKey
	hosts *Hosts
	plan  *Plan
}

// compare sets the steps of one task against each other, for each set of hosts that take the same ones.
func (c *changes) compare(steps sides) {
	if slices.EqualFunc(steps[0], steps[1], func(a, b *printed) bool { return a.fingerprint == b.fingerprint && a.hosts == b.hosts }) {
		return
	}
	clear(c.repeats)
	if slices.EqualFunc(steps[0], steps[1], isSameTurn) {
		for i, after := range steps[1] {
			if before := steps[0][i]; before.fingerprint != after.fingerprint {
				c.add([2]*printed{before, after}, after.hosts, true)
			}
		}
		return
	}
	all := slices.Concat(steps[1], steps[0])
	sets := make([]*Hosts, len(all))
	for i, step := range all {
		sets[i] = step.hosts
	}
	for _, one := range c.book.split(sets) {
		var taken sides
		for _, i := range one.indexes {
			step, side := all[i], 0
			if i < len(steps[1]) {
				side = 1
			}
			// The walk goes round again where a run may, which shows nothing new unless the work differs.
			repeats := func(earlier *printed) bool { return earlier.Task == step.Task && earlier.work == step.work }
			if step.Sure() || !slices.ContainsFunc(taken[side], repeats) {
				taken[side] = append(taken[side], step)
			}
		}
		for _, pair := range unmatched(taken) {
			c.add(pair, one.hosts, len(taken[0]) > 0 && len(taken[1]) > 0)
		}
	}
}

// isSameTurn is true of steps that need no search to be paired: the same hosts are sure to take them, for the same item.
func isSameTurn(a, b *printed) bool {
	return a.hosts == b.hosts && a.Task == b.Task && a.Item != nil && b.Item != nil && a.Sure() && b.Sure() &&
		Hash(value.NewMap(a.Item)) == Hash(value.NewMap(b.Item))
}

func (c *changes) add(pair [2]*printed, hosts *Hosts, inBoth bool) {
	step, change := cmp.Or(pair[1], pair[0]), Change{OfItem: inBoth && (pair[0] == nil || pair[1] == nil)}
	key := changeKey{task: source.PlaceOf(step.Task.Pos), sure: step.Sure(), ofItem: change.OfItem}
	if pair[0] != nil {
		key.before, change.Before = pair[0].fingerprint, pair[0].Step
	}
	if pair[1] != nil {
		key.after, change.After = pair[1].fingerprint, pair[1].Step
	}
	// Two runs that share a task make the same change.
	counted := repeatKey{key, hosts, step.plan}
	repeat := c.repeats[counted]
	c.repeats[counted]++
	if key.repeat = repeat; c.byPrints[key] == nil {
		change.Parameters = differingParts(pair[0], pair[1])
		change.Unknown = key.before.work == key.after.work && key.before.conditions == key.after.conditions
		c.byPrints[key] = &gathered{Change: change, step: step}
		c.order = append(c.order, c.byPrints[key])
	}
	if all := c.byPrints[key]; len(all.shares) == 0 || all.shares[len(all.shares)-1] != hosts {
		all.shares = append(all.shares, hosts)
	}
}

// withoutMoves drops work that stops under one name or role and starts under another, on the same hosts.
func (c *changes) withoutMoves(edited func(string) bool) (kept []*Change) {
	type work struct {
		fingerprint
		*Hosts
	}
	open, moved := map[work][]*gathered{}, map[*gathered]bool{}
	for _, one := range c.order {
		if one.Hosts = c.book.union(one.shares); one.Kind() == "differs" || !edited(one.step.Task.Pos.File.Path) {
			continue
		}
		key := work{one.step.fingerprint, one.Hosts}
		if earlier := open[key]; len(earlier) > 0 && earlier[0].Kind() != one.Kind() {
			moved[earlier[0]], moved[one], open[key] = true, true, earlier[1:]
		} else {
			open[key] = append(earlier, one)
		}
	}
	slices.SortStableFunc(c.order, func(a, b *gathered) int { return cmp.Compare(a.step.position, b.step.position) })
	for _, one := range c.order {
		if !moved[one] {
			kept = append(kept, &one.Change)
		}
	}
	return kept
}
