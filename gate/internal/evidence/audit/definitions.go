package audit

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/source"
)

const priorityName = "ansible_group_priority"

// inspection looks at each written definition once, whoever loaded it.
type inspection struct {
	*Auditor
	seen map[site]bool
	// loaded has the files that some definition came from.
	loaded map[*source.File]bool
}

func (a *Auditor) inspectDefinitions() {
	in := inspection{a, map[site]bool{}, map[*source.File]bool{}}
	for _, v := range a.views {
		for d := range v.Definitions() {
			in.inspect(d, v.Fleet.Home)
		}
		for _, d := range v.Fleet.Comments() {
			if in.first("comment", d) {
				a.found.Comments = append(a.found.Comments, a.variable(d))
			}
		}
	}
	// Most runs share most of their roles.
	met := map[value.Definition]bool{}
	for _, r := range a.Runs {
		for _, d := range a.outlines[r].definitions {
			if !met[d] {
				met[d] = true
				in.inspect(&d, r.Playbook.Home)
			}
		}
	}
	loaded := map[string]bool{}
	for file := range in.loaded {
		loaded[a.Real(file.Path)] = true
	}
	// Git keeps the secrets of a file that no run loads all the same.
	for _, content := range a.LoadVariableFiles(loaded) {
		for _, entry := range content.Entries() {
			if name := entry.Key.KeyText(); !entry.Key.Pos.File.Decrypted {
				in.findSecrets(name, name, name, entry.Value, evidence.Circumstances{})
			}
		}
	}
}

func (in inspection) first(purpose string, d *value.Definition) bool {
	key := in.siteOf(purpose+" "+d.Name, d.Pos)
	seen := in.seen[key]
	in.seen[key] = true
	return !seen && in.Owns(d.Pos)
}

func (in inspection) inspect(d *value.Definition, h *discover.Home) {
	if d.Pos.FileName() == "" {
		return
	}
	in.loaded[d.Pos.File] = true
	if d.Name == priorityName && in.first("priority", d) {
		in.found.Priorities = append(in.found.Priorities, in.variable(d))
	}
	if hasFactName(d, h.Docs.Settings.InjectFacts) && in.first("fact", d) {
		found := evidence.FactName{Variable: in.variable(d)}
		found.Note(restatesFact(d), "restates-fact")
		found.Note(d.Level == value.SetFact && (d.Maybe || len(d.Value.AllMarks().From(value.FromResult)) > 0), "corrects-fact")
		found.Note(in.IsFixture(d.Pos.File.Path), "test-fixture")
		in.found.FactNames = append(in.found.FactNames, found)
	}
	// What set_fact holds is worked out, and is found where it is written.
	if d.Level != value.SetFact && !d.Pos.File.Decrypted {
		in.findSecrets(d.Name, d.Name, d.Name, d.Value, evidence.Circumstances{})
	}
}

func hasFactName(d *value.Definition, injects bool) bool {
	return d.Name == "ansible_facts" || d.Name == "ansible_local" || injects && strings.HasPrefix(d.Name, "ansible_") && names.FactClass(d.Name) != ""
}

// restatesFact is true of a definition that only gives a fact its injected name, as repos that turn injection off have.
func restatesFact(d *value.Definition) bool {
	if d.Name == "ansible_facts" || d.Name == "ansible_local" {
		return false
	}
	if !jinja.IsTemplate(d.Value) {
		return len(d.Value.AllMarks().From(value.FromFact)) > 0
	}
	template, err := jinja.Parse(d.Value.Text)
	return err == nil && slices.ContainsFunc(template.Paths(), func(path jinja.Path) bool { return slices.Contains(path.Keys, "ansible_facts") })
}
