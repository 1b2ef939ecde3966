package playbook

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
)

// Escapes reports whether an override's text takes a path of the control node outside the repo,
// and outside the folder that the text before it names. A relative path starts at one of dirs.
func (p *Project) Escapes(path *value.Value, dirs []string) bool {
	return slices.ContainsFunc(path.Alternatives(), func(one *value.Value) bool {
		if one.Kind == value.List {
			return slices.ContainsFunc(one.Items, func(item *value.Value) bool { return p.Escapes(item, dirs) })
		}
		if len(one.Marks.Overrides()) == 0 {
			return false
		}
		whole, named, expands := spellPath(one)
		if expands {
			return true
		}
		starts := dirs
		if i := slices.IndexFunc(dirs, func(dir string) bool { return p.Docs.Workspace.Exists(p.Docs.Workspace.Join(dir, whole)) }); i >= 0 {
			starts = dirs[i : i+1]
		}
		return slices.ContainsFunc(starts, func(dir string) bool { return !p.inBounds(dir, whole, named) })
	})
}

// elsewhere stands for a folder that only a run can tell. It is deep, as a home folder is.
const elsewhere = "/unknown/to/the/gate"

// spellPath gives a path's text, and the folder that the repo's own text names before any override's.
// expands says that an override supplies a ~ or a $, which Ansible would expand.
func spellPath(path *value.Value) (whole, named string, expands bool) {
	var text strings.Builder
	supplied := false
	for _, part := range path.TextParts() {
		stretch := part.Text
		marks := part.Marks.Overrides()
		switch {
		case len(marks) > 0:
			if part.Hole {
				stretch = marks.Supplied()
			}
			if !supplied {
				named, supplied = text.String()[:strings.LastIndexByte(text.String(), '/')+1], true
			}
			expands = expands || strings.Contains(stretch, "$") || text.Len() == 0 && strings.HasPrefix(strings.TrimSpace(stretch), "~")
		case text.Len() == 0 && strings.HasPrefix(stretch, "~"):
			stretch = elsewhere + stretch[1:]
		case part.Hole && text.Len() == 0 && startsFolder(path):
			stretch = elsewhere
		case part.Hole:
			stretch = "unknown"
		}
		text.WriteString(stretch)
	}
	return strings.TrimSpace(text.String()), named, expands
}

func startsFolder(path *value.Value) bool {
	parts := path.TextParts()
	return len(parts) > 1 && strings.HasPrefix(parts[1].Text, "/")
}

func (p *Project) inBounds(dir, whole, named string) bool {
	workspace := p.Docs.Workspace
	target := p.Docs.Workspace.Real(p.Docs.Workspace.Join(dir, whole))
	if workspace.Contains(target) {
		return true
	}
	if named == "" && filepath.IsAbs(whole) {
		return false
	}
	// A role may be installed outside the repo, and its own folder is then the one that the task names.
	folder := p.Docs.Workspace.Real(p.Docs.Workspace.Join(dir, named))
	return !repo.Within(workspace.Root, folder) && folder != "/" && repo.Within(folder, target) &&
		!repo.Within(workspace.Root, target)
}
