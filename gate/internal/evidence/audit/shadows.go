package audit

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
)

// shadows gathers, over every run, which values of the inventory and of plays' vars reach a task, and what beats the rest.
type shadows struct {
	*Auditor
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
	hosts  *inventory.HostSet
	winner site
}

func (a *Auditor) newShadows() *shadows {
	sh := &shadows{Auditor: a, unsure: map[string]bool{}, received: map[site]bool{}, beaten: map[site]defeat{}, weighed: map[weighing]bool{}}
	// A part of a run cannot show that no task receives a value.
	if a.Command.Has("--limit") || a.Command.Has("--tags") || a.Command.Has("--skip-tags") {
		return sh
	}
	low, high := map[string]bool{}, map[string]value.Level{}
	for _, r := range a.Runs {
		for _, d := range a.outlines[r].definitions {
			low[d.Name], high[d.Name] = low[d.Name] || d.Level == value.PlayVars, max(high[d.Name], d.Level)
		}
	}
	maps.DeleteFunc(high, func(name string, level value.Level) bool {
		return level < value.PlayVars || (!low[name] || level == value.PlayVars) && !a.isInInventory(name)
	})
	sh.contested = slices.Sorted(maps.Keys(high))
	return sh
}

func (a *Auditor) isInInventory(name string) bool {
	return slices.ContainsFunc(a.views, func(view discover.View) bool { return view.Column(name) != nil })
}

// weigh takes in one ranking of a contested name.
func (sh *shadows) weigh(ranking *plan.Ranking, fixed fixed) {
	// Another value of a variable may send the play to the hosts that lose elsewhere.
	if ranking.Winner == nil && ranking.Play.Hosts.Any(jinja.IsTemplate) {
		sh.unsure[ranking.Name] = true
	}
	for _, contender := range ranking.Above {
		if by := contender.BeatenBy; contender.Level == value.PlayVars {
			// The playbook that imports this one may set its vars, and it may still be run alone.
			sh.record(&contender.Definition, by, by == nil || by.Level == value.PlayVars || !fixed.always(by))
		}
	}
	key, winner := weighing{column: ranking.Column, hosts: ranking.Hosts()}, ranking.Winner
	if winner != nil && !fixed.always(winner) {
		winner = nil
	}
	if winner != nil {
		key.winner = sh.siteOf(ranking.Name, winner.Pos)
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
	} else if _, known := sh.beaten[key]; !known && sh.Owns(d.Pos) {
		sh.beaten[key], sh.order = defeat{d, winner}, append(sh.order, key)
	}
}

// conclude returns what plays and roles always beat, and what the inventory itself does.
func (sh *shadows) conclude() []evidence.Shadowed {
	within := &shadows{Auditor: sh.Auditor, received: map[site]bool{}, beaten: map[site]defeat{}}
	for _, stack := range sh.inventoryStacks() {
		within.weighStack(stack.Fleet, stack.Stack)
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
	return sh.fold(sh.withoutLive(defeats))
}

func (sh *shadows) weighStack(f *discover.Fleet, stack *inventory.Stack) {
	merges := f.Home.Docs.Settings.MergeHashes
	for i, d := range stack.Definitions {
		var winner *value.Definition
		for _, upper := range stack.Definitions[i+1:] {
			if !upper.Maybe && !refines(f, upper, d) && !areStrangers(f, upper, d) && (!merges || upper.Value.Kind != value.Map) {
				winner = upper
			}
		}
		sh.record(d, winner, winner == nil)
	}
}

// refines is true where upper beats lower as an inventory is meant to work, or as a conflict that is reported as such.
func refines(f *discover.Fleet, upper, lower *value.Definition) bool {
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
func (sh *shadows) fold(defeats []defeat) []evidence.Shadowed {
	var shadowed []evidence.Shadowed
	byWinner := map[site]int{}
	for _, d := range defeats {
		if key := sh.siteOf(d.winner.Name, d.winner.Pos); isOfHost(d.loser) {
			if i, known := byWinner[key]; known {
				shadowed[i].Others++
				continue
			}
			byWinner[key] = len(shadowed)
		}
		shadowed = append(shadowed, evidence.Shadowed{Variable: sh.variable(d.loser), By: sh.variable(d.winner)})
	}
	return shadowed
}
