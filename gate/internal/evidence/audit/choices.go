package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// ChoiceFocus is what an audit asks of a plan that it only traces.
var ChoiceFocus = plan.Focus{Facts: true}

// OpenChoices returns each variable by which a command may pick a file or a branch of the run:
// one that a command of the repo passes, or that nothing defines and the run allows for. It is nil if there is none.
func OpenChoices(p *plan.Plan, commands []pipeline.Invocation) (open map[string]bool) {
	passed, defined, fileNames := map[string]bool{}, map[string]bool{}, fileNamesIn(p)
	for _, command := range commands {
		for _, given := range command.Vars {
			passed[given.Name] = true
		}
	}
	for _, d := range p.Definitions {
		defined[d.Name] = true
	}
	for _, name := range p.InventoryNames {
		defined[name] = true
	}
	for _, name := range p.References.Names() {
		picks := func(use references.Use) bool {
			decides := use.Use == jinja.UseTruth || use.Use == jinja.UseCompared || use.Use == jinja.UseTested || fileNames[use.Pos]
			return decides && len(use.Path) == 0 && (passed[name] || use.AllowsAbsence() && !defined[name] && use.Holder == "" && use.Pos.Column > 0)
		}
		if (passed[name] || !defined[name]) && name != "item" && names.Class(name) == names.Plain && p.ExtraVars.Get(name) == nil && slices.ContainsFunc(p.References.Uses(name), picks) {
			lazy.Put(&open, name, true)
		}
	}
	return open
}

// fileNamesIn has the places where the run names a file or a role.
func fileNamesIn(p *plan.Plan) map[source.Pos]bool {
	places := map[source.Pos]bool{}
	for _, play := range p.Plays {
		for _, name := range play.Play.VarsFiles {
			places[name.Pos] = true
		}
	}
	for _, step := range p.Steps {
		if step.Plugin().Is(catalogue.NamesFile) {
			for _, entry := range step.Task.Args.Entries() {
				places[entry.Value.Pos] = true
			}
		}
	}
	return places
}

// Widen adds what hosts may decide or write in a plan with OpenChoices.
func (o *Outline) Widen(p *plan.Plan, protective evidence.Protective) {
	o.flows = append(o.flows, evidence.Follow(p, protective).Flows(nil, nil)...)
}

// FlowsOf is an outline with nothing else, of a plan with ChoiceFocus.
func FlowsOf(p *plan.Plan, protective evidence.Protective) *Outline {
	o := &Outline{}
	o.Widen(p, protective)
	return o
}
