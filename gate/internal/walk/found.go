package walk

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// noteFound enters what a find on the control node may list in the ledger. Later tasks send those files under names
// that the gate cannot tell. What git ignores, and a clean-up by age, differ from machine to machine.
func (s cursor) noteFound() {
	paths, ws := s.Arg("paths"), s.Run.Workspace()
	if paths == nil || s.Arg("age") != nil {
		return
	}
	fits := s.foundNames()
	var names []string
	for _, path := range listed(paths) {
		for _, dir := range s.LocalPaths(path) {
			// The whole repo would take in whatever a job leaves there.
			if dir = ws.Real(dir); !ws.Contains(dir) || dir == ws.Root && fits("") {
				continue
			}
			for _, inner := range s.searchedIn(dir) {
				if !s.found[inner] && fits(filepath.Base(inner)) && !s.isLitter(inner) {
					names, s.found[inner] = append(names, ws.File(inner).Name), true
				}
			}
		}
	}
	ignored := ws.Ignored(names)
	for _, name := range names {
		switch path := filepath.Join(ws.Root, name); {
		case ignored[name]:
		case ws.IsFile(path) && s.mayFind("file"):
			_ = ws.Note(path)
		case ws.IsDir(path) && s.mayFind("directory"):
			ws.NotePresence(path)
		}
	}
}

func (s cursor) searchedIn(dir string) (paths []string) {
	if s.mayBeOn("recurse") {
		return slices.Collect(maps.Keys(maps.Collect(s.Run.Workspace().Tree(dir, func(name string) bool { return name != ".git" }))))
	}
	for _, name := range s.Run.Project.Entries(dir) {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}

func (s cursor) mayFind(kind string) bool {
	wanted := s.Arg("file_type")
	if wanted == nil {
		return kind == "file"
	}
	return wanted.Value.Kind != value.String || slices.Contains([]string{kind, "link", "any"}, wanted.Value.Text)
}

func (s cursor) mayBeOn(parameter string) bool {
	flag := s.Arg(parameter)
	return flag != nil && vars.FlagOf(flag.Value) != vars.No
}

// foundNames tells which names the patterns of a find may let through.
func (s cursor) foundNames() func(name string) bool {
	patterns, isRegex, withHidden := listed(s.Arg("patterns")), s.mayBeOn("use_regex"), s.mayBeOn("hidden")
	return func(name string) bool {
		if name == ".git" || strings.HasPrefix(name, ".") && !withHidden {
			return false
		}
		return len(patterns) == 0 || isRegex || slices.ContainsFunc(patterns, func(pattern *value.Value) bool {
			// Python reads sets and escapes in its own way.
			matches, _ := filepath.Match(pattern.Text, name)
			return matches || pattern.Kind != value.String || strings.ContainsAny(pattern.Text, `[\`)
		})
	}
}

// listed has all that a list parameter may hold. Text is split at commas.
func listed(parameter *vars.Reading) (items []*value.Value) {
	if parameter == nil {
		return nil
	}
	for _, one := range parameter.Value.Alternatives() {
		switch one.Kind {
		case value.List:
			items = append(items, one.Items...)
		case value.String:
			items = append(items, value.NewStrings(strings.Split(one.Text, ",")).Items...)
		default:
			items = append(items, one)
		}
	}
	return items
}
