package audit

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

const priorityName = "ansible_group_priority"

// inspection looks at each written definition once, whoever loaded it.
type inspection struct {
	*auditor
	seen map[site]bool
	// loaded has the files that some definition came from.
	loaded map[*source.File]bool
}

func (a *auditor) inspectDefinitions() {
	in := inspection{a, map[site]bool{}, map[*source.File]bool{}}
	for _, v := range a.inventoryViews() {
		for d := range v.Definitions() {
			in.inspect(d, v.fleet.home)
		}
		for _, d := range v.fleet.Comments() {
			if in.first("comment", d) {
				a.found.Comments = append(a.found.Comments, a.variable(d))
			}
		}
	}
	for _, r := range a.runs {
		for d := range r.Run.Definitions() {
			in.inspect(&d, r.playbook.home)
		}
	}
	loaded := map[string]bool{}
	for file := range in.loaded {
		loaded[a.real(file.Path)] = true
	}
	for _, path := range a.variableFiles() {
		if !loaded[path] {
			in.inspectFile(path)
		}
	}
}

func (in inspection) first(purpose string, d *value.Definition) bool {
	key := in.siteOf(purpose+" "+d.Name, d.Pos)
	seen := in.seen[key]
	in.seen[key] = true
	return !seen && in.owns(d.Pos)
}

func (in inspection) inspect(d *value.Definition, h *home) {
	if d.Pos.FileName() == "" {
		return
	}
	in.loaded[d.Pos.File] = true
	if d.Name == priorityName && in.first("priority", d) {
		in.found.Priorities = append(in.found.Priorities, in.variable(d))
	}
	if hasFactName(d, h.Docs.Settings.InjectFacts) && in.first("fact", d) {
		in.found.FactNames = append(in.found.FactNames, in.variable(d))
	}
	// What set_fact holds is worked out, and is found where it is written.
	if d.Level != value.SetFact && !d.Pos.File.Decrypted {
		in.findSecrets(d.Name, d.Name, d.Name, d.Value)
	}
}

// hasFactName leaves out a definition that restates its own fact, as repos that turn injection off have.
func hasFactName(d *value.Definition, injects bool) bool {
	switch {
	case d.Name == "ansible_facts" || d.Name == "ansible_local":
		return true
	case !injects || !strings.HasPrefix(d.Name, "ansible_") || names.FactClass(d.Name) == "":
		return false
	}
	restates := isTemplate(d.Value) && strings.Contains(d.Value.Text, "ansible_facts") || len(d.Value.AllMarks().From(value.FromFact)) > 0
	return !restates
}

// inspectFile reads a variables file that no run has loaded. Git keeps its secrets all the same.
func (in inspection) inspectFile(path string) {
	content, err := in.homeOf(filepath.Dir(path)).Document(path)
	if err != nil {
		if !errors.Is(err, secret.ErrNoKey) && isYAML(path) && passesThrough(in.ws.Dir, path, "group_vars", "host_vars") {
			in.unread(in.ws.File(path), err, false)
		}
		return
	}
	for _, entry := range content.Entries() {
		if name := entry.Key.KeyText(); !entry.Key.Pos.File.Decrypted {
			in.findSecrets(name, name, name, entry.Value)
		}
	}
}

var variableWords = []string{"vars", "variables", "overrides", "secret", "secrets", "vault", "credentials", "passwords"}

// variableFiles are those that their folder or name shows to hold variables, and those that a pipeline passes with -e.
func (a *auditor) variableFiles() []string {
	passed := a.extraVarsFiles()
	return slices.DeleteFunc(slices.Clone(a.files), func(path string) bool {
		ending := filepath.Ext(path)
		switch {
		case slices.Contains(passed, path):
			return false
		case passesThrough(a.ws.Dir, path, "templates", "files", ".github"):
			return true
		case passesThrough(a.ws.Dir, path, "group_vars", "host_vars"):
			return filepath.Base(path)[0] == '.' || hasWord(ending, sampleWords) || ending == ".md"
		}
		return !isYAML(path) && ending != ".json" || !passesThrough(a.ws.Dir, path, "vars", "defaults", "extra_vars") && !hasWord(filepath.Base(path), variableWords)
	})
}
