package discover

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Playbook is a playbook's file, with the folder that it is run from.
type Playbook struct {
	File *source.File
	Home *Home
}

func (p *Playbook) dir() string { return filepath.Dir(p.File.Path) }

// dataFolders hold variables, or files that are sent to hosts.
var dataFolders = []string{"group_vars", "host_vars", "defaults", "vars", "templates", "files"}

func (a *Repo) findPlaybooks() {
	for _, name := range a.Command.Playbooks {
		h := a.homeOf(a.Workspace.Dir)
		path := h.FindPlaybook(name, a.Workspace.Dir)
		if path == "" {
			a.Fatal = source.Errorf(source.Pos{File: a.Workspace.File(name)}, "no such playbook")
			return
		}
		a.Playbooks = append(a.Playbooks, &Playbook{a.Workspace.File(path), h})
	}
	if len(a.Command.Playbooks) > 0 {
		return
	}
	for _, path := range a.files {
		if isYAML(path) && !PassesThrough(a.Workspace.Dir, path, dataFolders...) && a.isPlaybook(path) {
			found := &Playbook{a.Workspace.File(path), a.homeOf(filepath.Dir(path))}
			found.Home.searchAbove(a.upFrom(found.dir()))
			a.Playbooks = append(a.Playbooks, found)
		}
	}
}

// isPlaybook is true too of a file that was meant as one, and does not parse.
func (a *Repo) isPlaybook(path string) bool {
	_, data, err := a.Workspace.ReadPrivate(path)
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
		switch catalogue.ShortName(entry.Key.Text) {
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
		name, _, _ := strings.Cut(catalogue.ShortName(key), ":")
		if len(line)-len(key) <= keyColumn+1 && (name == "hosts" || name == "import_playbook") {
			return true
		}
	}
	return false
}

// imports returns the playbooks that p imports by a constant name.
func (p *Playbook) imports() []*Playbook {
	// The walk reports a playbook that does not load.
	plays, _ := p.Home.Playbook(p.File.Path)
	var imported []*Playbook
	for _, play := range plays {
		if play.Import == nil || play.Import.Kind != value.String {
			continue
		}
		if path := p.Home.FindPlaybook(play.Import.Text, play.Dir); path != "" {
			imported = append(imported, &Playbook{p.Home.Docs.Workspace.File(path), p.Home})
		}
	}
	return imported
}

// reach adds to reached the real path of all that p imports, at any depth.
func (p *Playbook) reach(reached map[string]bool) {
	for _, inner := range p.imports() {
		if path := p.Home.Docs.Workspace.Real(inner.File.Path); !reached[path] {
			reached[path] = true
			inner.reach(reached)
		}
	}
}

// Plays has those of the playbook, and of all that it imports by a constant name.
func (p *Playbook) Plays() []*playbook.Play { return p.appendPlays(nil, map[string]bool{}) }

func (p *Playbook) appendPlays(all []*playbook.Play, seen map[string]bool) []*playbook.Play {
	if seen[p.File.Path] {
		return all
	}
	seen[p.File.Path] = true
	plays, _ := p.Home.Playbook(p.File.Path)
	for _, play := range plays {
		if play.Import == nil {
			all = append(all, play)
		}
	}
	for _, inner := range p.imports() {
		all = inner.appendPlays(all, seen)
	}
	return all
}
