package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/facts"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// An override that skips the gathering of facts makes a condition on one fail loudly, unless the repo allows for its absence.

// gathererOf names the module by which a task, or with nil the start of a play, gives facts that the gate knows. It may be "".
func gathererOf(task *playbook.Task) string {
	switch {
	case task == nil || task.Plugin().Is(catalogue.GathersFacts):
		return "setup"
	case task.Plugin().Is(catalogue.PrefixedFacts):
		return task.Plugin().Name
	}
	return ""
}

// mayGive goes by the first word of the module's name, as service_facts gives services.
func mayGive(gatherer, fact string) bool {
	return gatherer == "setup" && facts.IsListed(fact) || fact == "ansible_"+wordsOf(gatherer)[0]+"s"
}

func skipsGathering(made vars.Decision) bool {
	return (made.Guard.Kind == vars.Testing || made.Guard.Kind == vars.Omitting) && made.Guard.Truth == vars.No && gathererOf(made.Task) != ""
}

// gatheredHosts has those whose facts each module gathers anywhere in a plan.
func gatheredHosts(p *plan.Plan) (byGatherer map[string]*inventory.HostSet) {
	add := func(gatherer string, hosts *inventory.HostSet) {
		lazy.Put(&byGatherer, gatherer, inventory.Union(byGatherer[gatherer], hosts))
	}
	for _, g := range p.Gatherings {
		if g.Task == nil && g.Skipped != "tags" {
			add(gathererOf(nil), g.Hosts)
		}
	}
	for _, step := range p.Steps {
		if gatherer := gathererOf(step.Task); gatherer != "" && step.Task != nil && !step.Doubted() {
			add(gatherer, step.Hosts())
		}
	}
	return byGatherer
}

// lostGathering is a decision that leaves some hosts without the facts of one module.
type lostGathering struct {
	vars.Decision
	hosts *inventory.HostSet
}

func (w *withholding) gatheringsLost(without *plan.Plan) (all []lostGathering) {
	if !w.skipsGathering {
		return nil
	}
	before, after := gatheredHosts(without), gatheredHosts(w.plan)
	for _, made := range w.decisions {
		if gatherer := gathererOf(made.Task); skipsGathering(made) {
			all = append(all, lostGathering{made, w.sameHosts(without, before[gatherer]).Without(after[gatherer])})
		}
	}
	return all
}

// leavesUnmet reports whether a step has a condition on such a fact, and would be skipped in silence without it.
func (lost lostGathering) leavesUnmet(step *plan.Step) bool {
	return slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool {
		return slices.ContainsFunc(guard.Marks.From(value.FromFact).Names(), func(fact string) bool {
			return mayGive(gathererOf(lost.Task), fact) && allowsAbsence(guard.Reading, fact)
		})
	})
}
