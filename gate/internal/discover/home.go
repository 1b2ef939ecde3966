package discover

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Home is a folder that Ansible is run from, with the settings that it has there.
type Home struct {
	*playbook.Project
	Release *release.Release
	// configured are the inventory sources that the settings name.
	configured []string
}

// homeOf finds the nearest folder with an ansible.cfg. A command that names its playbooks runs from where it is given.
func (a *Repo) homeOf(dir string) *Home {
	found := a.Workspace.Dir
	for _, above := range a.upFrom(dir) {
		if len(a.Command.Playbooks) == 0 && repo.Within(a.Workspace.Dir, above) && a.Own[above+"/ansible.cfg"] {
			found = above
			break
		}
	}
	if a.homes[found] == nil {
		a.homes[found] = a.openHome(found)
	}
	return a.homes[found]
}

func (a *Repo) openHome(dir string) *Home {
	ws, loaded := a.Workspace, a.Docs.Settings
	if dir != ws.Dir {
		inner := ws.In(dir)
		if own, err := settings.Load(inner); err != nil {
			a.Reject(ws.File(dir+"/ansible.cfg"), err)
		} else {
			ws, loaded = inner, own
		}
	}
	h, own := &Home{}, *loaded
	if !own.InventoryIsDefault {
		h.configured = own.Inventory
	}
	// Sources are always named outright, so that the machine's own default inventory plays no part.
	own.Inventory = nil
	h.Release = a.Release
	h.Project = playbook.New(&document.Loader{Workspace: ws, Settings: &own, Keys: a.Docs.Keys, OnDuplicate: a.noteDuplicate})
	return h
}

// searchAbove lets a playbook that was found find the roles and collections in the folders above it,
// which its owner may reach by settings that the repo does not hold.
func (h *Home) searchAbove(dirs []string) {
	own := h.Docs.Settings
	for _, dir := range dirs {
		for folder, search := range map[string]*[]string{"roles": &own.RolesPath, "collections": &own.CollectionsPath} {
			if path := filepath.Join(dir, folder); h.Docs.Workspace.IsDir(path) && !slices.Contains(*search, path) {
				*search = append(slices.Clip(*search), path)
			}
		}
	}
}

// noteDuplicate is called while files are parsed, on any goroutine.
func (a *Repo) noteDuplicate(first, again *value.Value) {
	if again.Pos.FileName() == "" || !a.Own[a.Workspace.Real(again.Pos.File.Path)] || HasWord(filepath.Ext(again.Pos.File.Path), SampleWords) {
		return
	}
	name := cmp.Or(secret.Redact(again.KeyText()), `""`)
	if again.Pos.File.Decrypted {
		name = value.Hidden
	}
	duplicate := Duplicate{Place: source.PlaceOf(again.Pos), Name: name, First: source.PlaceOf(first.Pos)}
	duplicate.File = a.Workspace.File(a.Workspace.Real(again.Pos.File.Path)).Name
	duplicate.First.File = duplicate.File
	a.duplicatesLock.Lock()
	defer a.duplicatesLock.Unlock()
	a.Duplicates = append(a.Duplicates, duplicate)
}

// Repeats reports whether both mentions of a key are the same one line, so that no value is dropped.
func (a *Repo) Repeats(duplicate Duplicate) bool {
	_, data, err := a.Workspace.ReadPrivate(a.Workspace.Join(a.Workspace.Root, duplicate.File))
	if err != nil {
		return false
	}
	rows := append(strings.Split(plainText(data), "\n"), "")
	indent := func(row string) int { return len(row) - len(strings.TrimLeft(row, " -")) }
	whole := func(line int) string {
		if line < 1 || line >= len(rows) || strings.TrimSpace(rows[line]) != "" && indent(rows[line]) > indent(rows[line-1]) {
			return ""
		}
		return strings.TrimSpace(rows[line-1][indent(rows[line-1]):])
	}
	first := whole(duplicate.First.Line)
	return duplicate.First.Line != duplicate.Line && strings.Contains(first, ": ") && first == whole(duplicate.Line)
}
