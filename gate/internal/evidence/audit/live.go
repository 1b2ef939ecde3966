package audit

import (
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// The plans of an audit have no extra vars, so each shows one of the runs that a playbook allows.
// What is here keeps a value from being called dead on the word of that one run.

// fixed is the definitions of a plan that apply whatever the overrides and the tags.
type fixed struct {
	// files has the base names of those that are always loaded.
	files map[string]bool
	// settings has the names that a task always sets.
	settings map[string]bool
}

func fixedIn(p *plan.Plan) fixed {
	f := fixed{map[string]bool{}, map[string]bool{}}
	noteFile := func(name *value.Value) {
		if name != nil && name.Kind == value.String {
			f.files[filepath.Base(name.Text)] = true
		}
	}
	for _, play := range p.Plays {
		for _, name := range play.Play.VarsFiles {
			noteFile(name)
		}
	}
	for _, step := range p.Steps {
		if !isUnconditional(step.Site) {
			continue
		}
		switch step.Task.Module {
		case "include_vars":
			noteFile(step.Task.Arg("file", catalogue.FreeFormParameter))
		case "set_fact":
			for _, entry := range step.Task.Args.Entries() {
				f.settings[entry.Key.Text] = true
			}
		}
		if name := step.Task.Keywords.Get("register"); name != nil {
			f.settings[name.Text] = true
		}
	}
	return f
}

func isUnconditional(site vars.Site) bool {
	return !site.IsConditional() && !slices.Contains(site.Tags, "never") &&
		!slices.ContainsFunc(site.Guards, func(guard *vars.Guard) bool {
			return guard.Kind == vars.Testing || guard.Reading.Written != nil && jinja.IsTemplate(guard.Reading.Written)
		})
}

// always reports whether no override could take the winner away.
func (f fixed) always(winner *value.Definition) bool {
	switch winner.Level {
	case value.PlayVarsFiles, value.IncludeVars:
		return f.files[filepath.Base(winner.Pos.FileName())]
	case value.SetFact:
		return f.settings[winner.Name]
	default:
		return true
	}
}

// withoutLive leaves out the values in a file that a variable may pick, and those that a file may read which no plan came to.
func (a *Auditor) withoutLive(defeats []defeat) []defeat {
	var names []string
	for _, d := range defeats {
		names = append(names, d.loser.Name)
	}
	readers, planned := a.Readers(names), a.FilesRead()
	return slices.DeleteFunc(defeats, func(d defeat) bool {
		return a.mayBePicked(d.loser.Pos) || d.winner.Level > value.HostFacts && slices.ContainsFunc(readers[d.loser.Name], func(file string) bool {
			return !planned[file] && !a.IsFixture(file)
		})
	})
}

func (a *Auditor) mayBePicked(pos source.Pos) bool { return a.named().MayLoad(pos.FileName()) }
