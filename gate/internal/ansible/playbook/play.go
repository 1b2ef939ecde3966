package playbook

import (
	"path/filepath"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// Play is one entry of a playbook: a play, or the import of another playbook.
type Play struct {
	Node
	// Dir is the folder of the file that holds the play.
	Dir string
	// Import names another playbook. The fields after it are then empty.
	Import *value.Value

	Hosts     *value.Value
	VarsFiles []*value.Value
	Prompts   []Prompt
	Roles     []*RoleEntry

	PreTasks, Tasks, PostTasks, Handlers []*Task
}

// Prompt is one entry of vars_prompt.
type Prompt struct {
	Name *value.Value
	// Default is nil if there is none.
	Default *value.Value
	// Hashed says that the answer is hashed with a random salt.
	Hashed bool
}

var playSections = lazy.Set("roles pre_tasks tasks post_tasks handlers")

// Playbook returns the entries of the playbook at path.
func (p *Project) Playbook(path string) ([]*Play, error) {
	return p.playbooks.get(path, func() ([]*Play, error) {
		content, err := p.Document(path)
		if err != nil {
			return nil, err
		}
		if content.Kind != value.List || len(content.Items) == 0 {
			return nil, source.Errorf(source.Pos{File: p.Docs.Workspace.File(path), Line: content.Pos.Line}, "a playbook must be a list of plays")
		}
		plays := make([]*Play, len(content.Items))
		for i, written := range content.Items {
			if plays[i], err = newPlay(written, filepath.Dir(path)); err != nil {
				return nil, err
			}
		}
		return plays, nil
	})
}

// IsPlaybook reports whether a document has the shape of a playbook.
func IsPlaybook(content *value.Value) bool {
	if content.Kind != value.List || len(content.Items) == 0 {
		return false
	}
	first := content.Items[0]
	return first.Get("hosts") != nil || first.Get("import_playbook") != nil || first.Get("ansible.builtin.import_playbook") != nil
}

func newPlay(written *value.Value, dir string) (*Play, error) {
	if written.Kind != value.Map {
		return nil, source.Errorf(written.Pos, "a play must be a mapping")
	}
	play := &Play{Dir: dir, Hosts: written.Get("hosts"), VarsFiles: AsList(written.Get("vars_files"))}
	keywords := value.NewMapping(written.Map.Len())
	for _, entry := range written.Entries() {
		switch key := catalogue.ShortName(entry.Key.Text); {
		case key == "import_playbook" || key == "include":
			play.Import = entry.Value
		case key == "user":
			keywords.Put("remote_user", entry.Value)
		case !playSections()[key]:
			keywords.Set(entry.Key, entry.Value)
		}
	}
	var err error
	if play.Node, err = NewNode(written, keywords); err != nil || play.Import != nil {
		return play, err
	}
	if play.Hosts == nil || !play.Hosts.Truthy() {
		return nil, source.Errorf(written.Pos, "the play has no hosts")
	}
	if play.Prompts, err = newPrompts(written.Get("vars_prompt")); err != nil {
		return nil, err
	}
	if play.Roles, err = newRoleEntries(written.Get("roles")); err != nil {
		return nil, err
	}
	return play, newTaskLists(written, false, []taskList{
		{"pre_tasks", &play.PreTasks}, {"tasks", &play.Tasks}, {"post_tasks", &play.PostTasks}, {"handlers", &play.Handlers},
	})
}

func newPrompts(written *value.Value) ([]Prompt, error) {
	var prompts []Prompt
	for _, item := range AsList(written) {
		if item.Get("name") == nil {
			return nil, source.Errorf(item.Pos, "a prompt must have a name")
		}
		prompts = append(prompts, Prompt{Name: item.Get("name"), Default: item.Get("default"), Hashed: item.Get("encrypt") != nil})
	}
	return prompts, nil
}
