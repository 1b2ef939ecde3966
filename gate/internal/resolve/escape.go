package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
)

// leaves reports whether an override leads a path out of bounds, and tells the hook if so.
func (s *Scope) leaves(path *Reading, dirs []string) bool {
	if !s.Escapes(path.Value, dirs) {
		return false
	}
	if hook := s.hooks().Escapes; hook != nil {
		hook(s, path)
	}
	return true
}

// Escapes reports whether an override's text takes a path of the control node outside the repo,
// and outside the folder that the text before it names. A relative path starts at one of dirs.
func (s *Scope) Escapes(path *value.Value, dirs []string) bool {
	return slices.ContainsFunc(path.Alternatives(), func(one *value.Value) bool {
		if one.Kind == value.List {
			return slices.ContainsFunc(one.Items, func(item *value.Value) bool { return s.Escapes(item, dirs) })
		}
		if len(one.Marks.From(value.FromOverride).Flowing()) == 0 {
			return false
		}
		whole, named, expands := spellPath(one)
		if expands {
			return true
		}
		starts := dirs
		if i := slices.IndexFunc(dirs, func(dir string) bool { return s.Run.workspace().Exists(s.Run.workspace().Join(dir, whole)) }); i >= 0 {
			starts = dirs[i : i+1]
		}
		return slices.ContainsFunc(starts, func(dir string) bool { return !s.inBounds(dir, whole, named) })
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
		marks := part.Marks.From(value.FromOverride).Flowing()
		switch {
		case len(marks) > 0:
			if part.Hole {
				stretch = SuppliedText(marks)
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

// SuppliedText is what overrides may put in a hole, given that an unknown filter passes text through.
func SuppliedText(marks value.Marks) string {
	var texts []string
	for _, mark := range marks {
		if scalar := mark.Origin.Scalar; scalar != nil && mark.Via == value.Text {
			texts = append(texts, scalar.Str())
		}
	}
	if len(texts) == 0 {
		return "0"
	}
	return strings.Join(texts, "")
}

func (s *Scope) inBounds(dir, whole, named string) bool {
	workspace := s.Run.workspace()
	target := s.Run.workspace().Real(s.Run.workspace().Join(dir, whole))
	if workspace.Contains(target) {
		return true
	}
	if named == "" && filepath.IsAbs(whole) {
		return false
	}
	// A role may be installed outside the repo, and its own folder is then the one that the task names.
	folder := s.Run.workspace().Real(s.Run.workspace().Join(dir, named))
	return !repo.Within(workspace.Root, folder) && folder != "/" && repo.Within(folder, target) &&
		!repo.Within(workspace.Root, target)
}
