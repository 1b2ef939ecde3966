package audit

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

type foundPlaybook struct {
	file *source.File
	home *home
}

func (p *foundPlaybook) dir() string { return filepath.Dir(p.file.Path) }

// dataFolders hold variables, or files that are sent to hosts.
var dataFolders = []string{"group_vars", "host_vars", "defaults", "vars", "templates", "files"}

func (a *auditor) findPlaybooks() {
	for _, name := range a.Command.Playbooks {
		h := a.homeOf(a.ws.Dir)
		path := h.FindPlaybook(name, a.ws.Dir)
		if path == "" {
			a.fatal = source.Errorf(source.Pos{File: a.ws.File(name)}, "no such playbook")
			return
		}
		a.playbooks = append(a.playbooks, &foundPlaybook{a.ws.File(path), h})
	}
	if len(a.Command.Playbooks) > 0 {
		return
	}
	for _, path := range a.files {
		if isYAML(path) && !passesThrough(a.ws.Dir, path, dataFolders...) && a.isPlaybook(path) {
			found := &foundPlaybook{a.ws.File(path), a.homeOf(filepath.Dir(path))}
			found.home.searchAbove(a.upFrom(found.dir()))
			a.playbooks = append(a.playbooks, found)
		}
	}
}

// isPlaybook is true too of a file that was meant as one, and does not parse.
func (a *auditor) isPlaybook(path string) bool {
	_, data, err := a.ws.ReadPrivate(path)
	if err != nil || secret.Envelope(data) == "" && !mentionsPlay(data) {
		return false
	}
	content, err := a.homeOf(filepath.Dir(path)).Document(path)
	if err != nil {
		return !errors.Is(err, secret.ErrNoKey) && opensPlay(string(data))
	}
	return playbook.IsPlaybook(content) && !listsHosts(content.Items[0])
}

func mentionsPlay(data []byte) bool {
	return bytes.Contains(data, []byte("hosts")) || bytes.Contains(data, []byte("import_playbook"))
}

// listsHosts tells data, such as a list of virtual hosts, from a play: it has keys that no play has, and no work.
func listsHosts(item *value.Value) bool {
	foreign := false
	for _, entry := range item.Entries() {
		switch playbook.ShortName(entry.Key.Text) {
		case "tasks", "roles", "pre_tasks", "post_tasks", "handlers", "import_playbook", "vars", "vars_files", "gather_facts", "become":
			return false
		case "hosts", "name":
		default:
			foreign = true
		}
	}
	return foreign
}

// opensPlay reports whether text is a list with hosts or import_playbook among the keys of an item.
func opensPlay(text string) bool {
	keyColumn := -1
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		key := strings.TrimLeft(line, "- \t")
		if strings.TrimSpace(key) == "" || key[0] == '#' {
			continue
		}
		if keyColumn < 0 {
			if keyColumn = len(line) - len(key); !strings.Contains(line[:keyColumn], "-") {
				return false
			}
		}
		name, _, _ := strings.Cut(playbook.ShortName(key), ":")
		if len(line)-len(key) <= keyColumn+1 && (name == "hosts" || name == "import_playbook") {
			return true
		}
	}
	return false
}

// imports returns the playbooks that p imports by a constant name.
func (p *foundPlaybook) imports() []*foundPlaybook {
	// The walk reports a playbook that does not load.
	plays, _ := p.home.Playbook(p.file.Path)
	var imported []*foundPlaybook
	for _, play := range plays {
		if play.Import == nil || play.Import.Kind != value.String {
			continue
		}
		if path := p.home.FindPlaybook(play.Import.Text, play.Dir); path != "" {
			imported = append(imported, &foundPlaybook{p.home.Docs.Workspace.File(path), p.home})
		}
	}
	return imported
}

// reach adds to reached the real path of all that p imports, at any depth.
func (p *foundPlaybook) reach(reached map[string]bool) {
	for _, inner := range p.imports() {
		if path := p.home.Docs.Workspace.Real(inner.file.Path); !reached[path] {
			reached[path] = true
			inner.reach(reached)
		}
	}
}
