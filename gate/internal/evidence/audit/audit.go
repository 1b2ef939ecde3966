// Package audit gathers what Ansible would pass over in silence, from the plans of all a repo's runs. It gives no verdict.
package audit

import (
	"maps"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// Outline is what an audit keeps of a run's first plan, which is made with FirstFocus.
type Outline struct {
	flows       []evidence.Flow
	gaps        []value.Gap
	definitions []value.Definition
	references  *references.Graph
	// inventory has what the run's tasks have added.
	inventory  *inventory.Inventory
	ungathered []evidence.UngatheredFact
	filtered   []evidence.FilteredGathering
	// protects says that the run has protective work.
	protects bool
}

// FirstFocus is what an audit asks of every run.
var FirstFocus = plan.Focus{Facts: true, Definitions: true}

// OutlineOf traces a plan, and leaves its steps behind.
func OutlineOf(p *plan.Plan, protective evidence.Protective) *Outline {
	return &Outline{
		evidence.Follow(p, protective).Flows(nil, nil), p.Gaps, p.Definitions, p.References, p.Inventory,
		evidence.UngatheredOf(p, protective), evidence.FilteredGatheringsOf(p),
		slices.ContainsFunc(p.Steps, func(step *plan.Step) bool { return protective.Work(step.Site) != "" }),
	}
}

// Auditor gathers the evidence of one repo. One cause is in it once, however many playbooks and inventories share it.
type Auditor struct {
	*discover.Repo
	outlines   map[*discover.Run]*Outline
	protective evidence.Protective
	views      []discover.View
	stacks     []sharedStack
	shadows    *shadows
	// winners has the definitions that win in each run, under the names that its commands give a constant.
	winners map[*discover.Run][]*value.Definition
	found   evidence.Audit
	named   func() discover.Named
}

// New starts from the outline of each of the repo's runs.
func New(found *discover.Repo, outlines map[*discover.Run]*Outline, protective evidence.Protective) *Auditor {
	a := &Auditor{Repo: found, outlines: outlines, protective: protective, views: found.LoadViews(), winners: map[*discover.Run][]*value.Definition{}}
	a.shadows, a.named = a.newShadows(), sync.OnceValue(found.FindNamed)
	return a
}

// SecondFocus is what the audit asks of a run once it knows which variables are worth ranking. That plan needs
// vars.Options.EveryGuard. ok is false if there is nothing to ask.
func (a *Auditor) SecondFocus(r *discover.Run) (focus plan.Focus, ok bool) {
	focus.Rank = a.contest(r)
	if a.seeksInjection(r) {
		focus.Tasks = func(site vars.Site) bool { return a.protective.Work(site) != "" }
	}
	return focus, focus.Tasks != nil || len(focus.Rank.Names)+len(focus.Rank.Winners) > 0
}

// Take adds a run's second plan.
func (a *Auditor) Take(r *discover.Run, focus plan.Focus, p *plan.Plan) {
	a.shadows.weighRun(p, focus.Rank)
	a.findInjectable(r, p)
	for _, reading := range p.Winners {
		a.winners[r] = append(a.winners[r], &reading.Winner.Definition)
	}
}

// Input fills in what was found.
func (a *Auditor) Input(input evidence.Input) *evidence.Input {
	a.found.Shadowed = a.shadows.conclude()
	for _, find := range []func(){a.findConflicts, a.findOrphans, a.findTextBooleans, a.inspectDefinitions, a.inspectInvocations, a.noteIgnoredSecrets} {
		find()
	}
	for _, fault := range a.Faults {
		unread := evidence.Unread{Place: fault.Place, Detail: fault.Detail, Rejected: fault.Rejected}
		unread.Note(len(a.Command.Playbooks) == 0 && a.IsFixture(a.Workspace.Root+"/"+fault.File), "sample")
		a.found.Unread = append(a.found.Unread, unread)
	}
	for _, duplicate := range a.Duplicates {
		a.found.Duplicates = append(a.found.Duplicates, evidence.Duplicate{
			Place: duplicate.Place, Name: duplicate.Name, First: duplicate.First, Same: a.Repeats(duplicate),
		})
	}
	a.findHiddenTasks()
	input.Ungathered = a.mergeGathering()
	input.Run, input.Flows, input.Audit = a.summary(), a.flows(), a.found
	return &input
}

func (a *Auditor) summary() evidence.Run {
	summary := evidence.Run{Limit: a.Command.Value("--limit")}
	sources, groups := map[string]bool{}, map[string]bool{}
	for _, p := range a.Playbooks {
		summary.Playbooks = append(summary.Playbooks, a.Place(source.Pos{File: p.File}).File)
	}
	for _, f := range a.JudgedFleets() {
		summary.Hosts += len(f.Hosts())
		for _, name := range f.Sources() {
			sources[name] = true
		}
		for _, group := range f.Groups() {
			groups[group.Name] = true
		}
	}
	summary.Inventories, summary.Groups = slices.Sorted(maps.Keys(sources)), slices.Sorted(maps.Keys(groups))
	return summary
}

func (a *Auditor) variable(d *value.Definition) evidence.Variable {
	return evidence.Variable{Place: a.Place(d.Pos), Name: secret.Redact(d.Name), Level: int(d.Level), LevelName: d.Level.String(), Owner: d.Owner}
}

// site tells one written definition from all others, whichever inventory or walk it was loaded for.
type site struct {
	path, name   string
	line, column int32
}

func (a *Auditor) siteOf(name string, pos source.Pos) site {
	if pos.FileName() == "" {
		return site{name: name}
	}
	return site{a.Real(pos.File.Path), name, pos.Line, pos.Column}
}
