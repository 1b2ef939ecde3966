// Package playbook loads playbooks, roles, task files and templates, with positions. It renders nothing:
// which file an import or include names is for the walk to say.
package playbook

import (
	"sync/atomic"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Project reads each file once, so that a task is the same *Task in every walk of the run.
type Project struct {
	Docs *document.Loader
	// ListsUnknown takes varnames, and a fileglob that finds nothing, to give anything at all. A stored digest may cover what such a run reads.
	ListsUnknown bool
	hasListed    atomic.Bool

	documents  memo[*value.Value]
	playbooks  memo[[]*Play]
	taskFiles  memo[[]*Task]
	roles      memo[*Role]
	listings   memo[[]string]
	roleDirs   memo[[2]string]
	roleFiles  memo[[]string]
	globs      memo[[]string]
	folders    memo[[]string]
	installers memo[string]

	routings   memo[*value.Value]
	redirects  lazy.Table[routed, string]
	redirected memo[*Task]

	values, expressions lazy.Table[string, *Template]
	words               lazy.Table[string, []jinja.Reference]
	templateFiles       memo[*Template]
}

// New returns a project that reads through docs.
func New(docs *document.Loader) *Project { return &Project{Docs: docs} }

// MayList is asked before each answer that ListsUnknown would take away.
func (p *Project) MayList() bool {
	p.hasListed.Store(true)
	return !p.ListsUnknown
}

// HasListed reports whether a walk has asked MayList.
func (p *Project) HasListed() bool { return p.hasListed.Load() }

// Document returns the content of a YAML or JSON file.
func (p *Project) Document(path string) (*value.Value, error) {
	return p.documents.get(path, func() (*value.Value, error) { return p.Docs.Load(path) })
}

// Vars returns the variables of a file, and none if it is empty.
func (p *Project) Vars(path string) (*value.Mapping, error) {
	content, err := p.Document(path)
	if err != nil {
		return nil, err
	}
	return variables(content, "a variables file")
}

// Entries names what is in a folder, and nothing if it cannot be listed.
func (p *Project) Entries(dir string) []string {
	names, _ := p.listings.get(dir, func() ([]string, error) {
		entries, err := p.Docs.Workspace.List(dir)
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = entry.Name
		}
		return names, err
	})
	return names
}
