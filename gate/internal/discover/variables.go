package discover

import (
	"errors"
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var variableWords = []string{"vars", "variables", "overrides", "secret", "secrets", "vault", "credentials", "passwords"}

// variableFiles are those that their folder or name shows to hold variables, and those that a pipeline passes with -e.
func (a *Repo) variableFiles() []string {
	passed := a.extraVarsFiles()
	return slices.DeleteFunc(slices.Clone(a.files), func(path string) bool {
		ending := filepath.Ext(path)
		switch {
		case slices.Contains(passed, path):
			return false
		case PassesThrough(a.Workspace.Dir, path, "templates", "files", ".github"):
			return true
		case PassesThrough(a.Workspace.Dir, path, "group_vars", "host_vars"):
			return filepath.Base(path)[0] == '.' || HasWord(ending, SampleWords) || ending == ".md"
		}
		return !isYAML(path) && ending != ".json" || !PassesThrough(a.Workspace.Dir, path, "vars", "defaults", "extra_vars") && !HasWord(filepath.Base(path), variableWords)
	})
}

// SampleWords mark an entry as something to read or copy.
var SampleWords = []string{"example", "sample", "dist", "template", "tmpl", "j", "license", "disabled"}

// View is an inventory's variables as one folder of plays sees them.
type View struct {
	*inventory.Vars
	Fleet *Fleet
}

// LoadViews returns the views of every inventory that is judged, with all their hosts loaded.
func (a *Repo) LoadViews() (views []View) {
	for _, f := range a.JudgedFleets() {
		for _, seen := range f.views() {
			if err := seen.Load(f.Hosts()); err != nil {
				a.Reject(a.Workspace.File(f.Paths[0]), err)
			}
			views = append(views, View{seen, f})
		}
	}
	return views
}

// LoadVariableFiles reads the files that hold variables, apart from those whose real paths are done.
func (a *Repo) LoadVariableFiles(done map[string]bool) (contents []*value.Value) {
	for _, path := range a.variableFiles() {
		if done[path] {
			continue
		}
		content, err := a.homeOf(filepath.Dir(path)).Document(path)
		if err == nil {
			contents = append(contents, content)
		} else if !errors.Is(err, secret.ErrNoKey) && isYAML(path) && PassesThrough(a.Workspace.Dir, path, "group_vars", "host_vars") {
			a.fault(a.Workspace.File(path), err, false)
		}
	}
	return contents
}

// FilesRead has the real path of each file that was read so far, and of the folders above it.
func (a *Repo) FilesRead() map[string]bool {
	used := map[string]bool{}
	for _, h := range a.homes {
		for name := range h.Docs.Workspace.Ledger() {
			for path := a.Real(a.Workspace.Root + "/" + name); !used[path]; path = filepath.Dir(path) {
				used[path] = true
			}
		}
	}
	return used
}
