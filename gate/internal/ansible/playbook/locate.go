package playbook

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// FileKind says which entries a name may stand for. exact is false for one that a wildcard found.
type FileKind func(path string, exact bool) bool

// AnyFile is a FileKind.
func (p *Project) AnyFile(path string, _ bool) bool { return p.Docs.Workspace.IsFile(path) }

// AnyFolder is a FileKind.
func (p *Project) AnyFolder(path string, _ bool) bool { return p.Docs.Workspace.IsDir(path) }

// DataFile is the FileKind of tasks and variables.
func (p *Project) DataFile(path string, exact bool) bool {
	return p.Docs.Workspace.IsFile(path) && (exact || slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(path)))
}

// Find returns the path of name in the first of dirs that has it, or "".
func (p *Project) Find(name string, dirs []string, kind FileKind) string {
	ws := p.Docs.Workspace
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = ws.Env["HOME"] + "/" + rest
	}
	for _, dir := range dirs {
		if path := ws.Join(dir, name); kind(path, true) {
			return path
		}
	}
	return ""
}

// Locate returns each file that name may stand for.
func (p *Project) Locate(name *value.Value, dirs []string, kind FileKind) (paths []string) {
	for _, one := range name.Alternatives() {
		if one.Known() {
			paths = append(paths, p.Find(strings.TrimSpace(one.Str()), dirs, kind))
		} else {
			paths = append(paths, p.guess(one, dirs, kind)...)
		}
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(paths, func(path string) bool {
		repeated := seen[path]
		seen[path] = true
		return repeated
	})
}

// guess lists the files that fit a name with holes. A file hides those of the same name in later folders.
func (p *Project) guess(name *value.Value, dirs []string, kind FileKind) []string {
	var matches []string
	pattern, found, nearest := name.Glob(), map[string]bool{}, ""
	// A name such as *.yml fits every playbook and task file, so past the nearest folder with a match it is sought only in its like.
	fitsAnything := strings.Trim(strings.TrimSuffix(strings.TrimSuffix(pattern, ".yml"), ".yaml"), "*-_.") == ""
	for _, dir := range dirs {
		if nearest != "" && fitsAnything && (IsOpenEnded(name) || filepath.Base(dir) != filepath.Base(nearest)) {
			continue
		}
		for _, path := range p.Glob(dir, pattern, kind) {
			if relative := strings.TrimPrefix(path, dir); !found[relative] {
				found[relative], matches = true, append(matches, path)
			}
			// Every folder of a role has a main.yml.
			if !strings.HasPrefix(filepath.Base(path), "main.") {
				nearest = cmp.Or(nearest, dir)
			}
		}
	}
	tail, inFolder := strings.CutPrefix(pattern, "*/")
	if len(matches) > 0 || !inFolder || strings.Contains(tail, "*") {
		return matches
	}
	matches = slices.DeleteFunc(slices.Clone(p.inAnyFolder(tail)), func(path string) bool { return !kind(path, false) })
	if len(matches) > source.DistantFiles.Max {
		// So many say nothing of which is meant, and the name is reported as one that matches nothing.
		return nil
	}
	return matches
}

// inAnyFolder has all that a relative path leads to from some folder of the repo.
func (p *Project) inAnyFolder(tail string) []string {
	paths, _ := p.globs.get("\x00"+tail, func() (paths []string, _ error) {
		for _, dir := range p.allFolders() {
			if path := filepath.Join(dir, tail); p.Docs.Workspace.Exists(path) && p.Docs.Workspace.Contains(path) {
				paths = append(paths, path)
			}
		}
		return paths, nil
	})
	return paths
}

func (p *Project) allFolders() []string {
	ws := p.Docs.Workspace
	folders, _ := p.folders.get("", func() ([]string, error) {
		folders := []string{ws.Root}
		for path, entry := range ws.Tree(ws.Root, func(name string) bool { return name != ".git" }) {
			if entry.Type.IsDir() {
				folders = append(folders, path)
			}
		}
		return folders, nil
	})
	return folders
}

// IsOpenEnded is true of a name that Locate may miss: a hole in it may be a whole path, since no fact fills it.
func IsOpenEnded(name *value.Value) bool {
	return slices.ContainsFunc(name.Alternatives(), func(one *value.Value) bool {
		return one.Kind == value.Unknown && slices.ContainsFunc(one.TextParts(), func(part value.Part) bool {
			return part.Hole && len(part.Marks.From(value.FromFact)) == 0
		})
	})
}

// Glob lists matches within the repo, a folder at a time, so that no pattern walks the machine.
func (p *Project) Glob(dir, pattern string, kind FileKind) []string {
	paths, _ := p.globs.get(dir+"\x00"+pattern, func() ([]string, error) { return p.globWithin(dir, pattern), nil })
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !kind(path, false) })
}

func (p *Project) globWithin(dir, pattern string) []string {
	found, workspace := []string{dir}, p.Docs.Workspace
	if filepath.IsAbs(pattern) {
		found = []string{"/"}
	}
	for name := range strings.SplitSeq(pattern, "/") {
		var next []string
		for _, parent := range found {
			if !strings.ContainsAny(name, `*?[\`) {
				next = append(next, filepath.Join(parent, name))
			} else if workspace.Contains(parent) {
				next = append(next, p.matchingEntries(parent, name)...)
			}
		}
		slices.Sort(next)
		found = slices.Compact(next)
	}
	return slices.DeleteFunc(found, func(path string) bool { return !workspace.Exists(path) || !workspace.Contains(path) })
}

func (p *Project) matchingEntries(dir, pattern string) []string {
	var paths []string
	for _, name := range p.Entries(dir) {
		if matched, _ := filepath.Match(pattern, name); matched && (name[0] != '.' || pattern[0] == '.') {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
