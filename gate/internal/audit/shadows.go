package audit

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// shadows gathers, over every run, which values of the inventory and of plays' vars reach a task, and what beats the rest.
type shadows struct {
	*auditor
	// contested are the names that a play defines, or that both the inventory and something above the facts do.
	contested []string
	// unsure has the contested names that may be read out of sight.
	unsure map[string]bool

	received map[site]bool
	beaten   map[site]defeat
	order    []site
	weighed  map[weighing]bool
}

type defeat struct{ loser, winner *value.Definition }

// weighing is a set of hosts whose inventory values have been set against one winner, or none.
type weighing struct {
	column *inventory.Column
	hosts  *resolve.HostSet
	winner site
}

func (a *auditor) newShadows() *shadows {
	sh := &shadows{auditor: a, unsure: map[string]bool{}, received: map[site]bool{}, beaten: map[site]defeat{}, weighed: map[weighing]bool{}}
	// A part of a run cannot show that no task receives a value.
	if a.Command.Has("--limit") || a.Command.Has("--tags") || a.Command.Has("--skip-tags") {
		return sh
	}
	low, high := map[string]bool{}, map[string]value.Level{}
	for _, r := range a.runs {
		for d := range r.Run.Definitions() {
			low[d.Name], high[d.Name] = low[d.Name] || d.Level == value.PlayVars, max(high[d.Name], d.Level)
		}
	}
	maps.DeleteFunc(high, func(name string, level value.Level) bool {
		return level < value.PlayVars || (!low[name] || level == value.PlayVars) && !a.isInInventory(name)
	})
	sh.contested = slices.Sorted(maps.Keys(high))
	return sh
}

func (a *auditor) isInInventory(name string) bool {
	return slices.ContainsFunc(a.inventoryViews(), func(view view) bool { return view.Column(name) != nil })
}

// weigh takes in one sighting of a contested name.
func (sh *shadows) weigh(name string, seen sighting, merges bool) {
	var winner *value.Definition
	for i := range seen.bindings {
		binding := &seen.bindings[i]
		if binding.Level == value.PlayVars {
			// The playbook that imports this one may set its vars, and it may still be run alone.
			sh.record(&binding.Definition, winner, winner == nil || winner.Level == value.PlayVars)
		}
		hides := !binding.Maybe && binding.Level != value.ExtraVars && (!merges || binding.Value.Kind != value.Map && !isTemplate(binding.Value))
		if winner == nil && hides {
			winner = &binding.Definition
		}
	}
	key := weighing{column: seen.vars.Column(name), hosts: seen.class.Hosts()}
	if winner != nil {
		key.winner = sh.siteOf(name, winner.Pos)
	}
	if key.column == nil || sh.weighed[key] {
		return
	}
	sh.weighed[key] = true
	for stack := range stacksOf(key.column, key.hosts.IDs()) {
		for _, d := range stack.Definitions {
			sh.record(d, winner, winner == nil)
		}
	}
}

// record notes whether a definition arrives. One with the winner's own value has lost nothing.
func (sh *shadows) record(d, winner *value.Definition, arrives bool) {
	key := sh.siteOf(d.Name, d.Pos)
	if arrives || alike(d.Value, winner.Value) {
		sh.received[key] = true
	} else if _, known := sh.beaten[key]; !known && sh.owns(d.Pos) {
		sh.beaten[key], sh.order = defeat{d, winner}, append(sh.order, key)
	}
}

// conclude returns what plays and roles always beat, and what the inventory itself does.
func (sh *shadows) conclude() []facts.Shadowed {
	within := &shadows{auditor: sh.auditor, received: map[site]bool{}, beaten: map[site]defeat{}}
	for _, stack := range sh.inventoryStacks() {
		within.weighStack(stack.fleet, stack.Stack)
	}
	var defeats []defeat
	for _, key := range within.order {
		if !within.received[key] {
			defeats, sh.received[key] = append(defeats, within.beaten[key]), true
		}
	}
	for _, key := range sh.order {
		if !sh.received[key] && !sh.unsure[key.name] {
			defeats = append(defeats, sh.beaten[key])
		}
	}
	return sh.fold(defeats)
}

func (sh *shadows) weighStack(f *fleet, stack *inventory.Stack) {
	merges := f.home.Docs.Settings.MergeHashes
	for i, d := range stack.Definitions {
		var winner *value.Definition
		for _, upper := range stack.Definitions[i+1:] {
			if !upper.Maybe && !f.refines(upper, d) && (!merges || upper.Value.Kind != value.Map) {
				winner = upper
			}
		}
		sh.record(d, winner, winner == nil)
	}
}

// refines is true where upper beats lower as an inventory is meant to work, or as a conflict that is reported as such.
func (f *fleet) refines(upper, lower *value.Definition) bool {
	if isOfHost(upper) != isOfHost(lower) {
		return true
	}
	switch f.Tiebreak(upper, lower) {
	case inventory.ByName, inventory.ByPriority, inventory.BySource, inventory.ByDepth:
		return true
	default:
		above, below := f.Group(upper.Owner), f.Group(lower.Owner)
		return !isOfHost(upper) && above != nil && below != nil && above.Depth > below.Depth
	}
}

// fold makes one finding of the hosts whose values one definition beats, so that their number does not follow the fleet's.
func (sh *shadows) fold(defeats []defeat) []facts.Shadowed {
	var shadowed []facts.Shadowed
	byWinner := map[site]int{}
	for _, d := range defeats {
		if key := sh.siteOf(d.winner.Name, d.winner.Pos); isOfHost(d.loser) {
			if i, known := byWinner[key]; known {
				shadowed[i].Others++
				continue
			}
			byWinner[key] = len(shadowed)
		}
		shadowed = append(shadowed, facts.Shadowed{Variable: sh.variable(d.loser), By: sh.variable(d.winner)})
	}
	return shadowed
}
