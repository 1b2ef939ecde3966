package resolve

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// maxDistantGuesses bounds the files that are taken for a name whose folder is not known. More say nothing of which is meant.
const maxDistantGuesses = 8

// guess lists the files that fit a name with holes. The nearest folder with any match is taken for the one that is meant.
func (s *Scope) guess(name *value.Value, dirs []string, kind fileKind) []string {
	pattern := outlineGlob(name)
	for _, dir := range dirs {
		if matches := s.glob(dir, pattern, kind); len(matches) > 0 {
			return matches
		}
	}
	tail, inFolder := strings.CutPrefix(pattern, "*/")
	if !inFolder || strings.Contains(tail, "*") {
		return nil
	}
	var matches []string
	for _, dir := range s.Run.repoFolders() {
		if path := filepath.Join(dir, tail); kind(path, false) && s.Run.workspace().Contains(path) {
			matches = append(matches, path)
		}
	}
	if len(matches) > maxDistantGuesses {
		return nil
	}
	return matches
}

func (r *Resolver) repoFolders() []string {
	if r.folders == nil {
		r.folders = []string{r.workspace().Root}
		for path, entry := range r.workspace().Tree(r.workspace().Root, func(name string) bool { return name != ".git" }) {
			if entry.Type.IsDir() {
				r.folders = append(r.folders, path)
			}
		}
	}
	return r.folders
}

// isOpenEnded is true of a name that guess may miss: a hole in it may be a whole path, since no fact fills it.
func isOpenEnded(name *value.Value) bool {
	return slices.ContainsFunc(name.Alternatives(), func(one *value.Value) bool {
		return one.Kind == value.Unknown && slices.ContainsFunc(one.TextParts(), func(part value.Part) bool {
			return part.Hole && len(part.Marks.From(value.FromFact)) == 0
		})
	})
}

// glob lists matches within the repo, a folder at a time, so that no pattern walks the machine.
func (s *Scope) glob(dir, pattern string, kind fileKind) []string {
	key := [2]string{dir, pattern}
	if _, done := s.Run.globs[key]; !done {
		remember(&s.Run.globs, key, s.Run.globWithin(dir, pattern))
	}
	return slices.DeleteFunc(slices.Clone(s.Run.globs[key]), func(path string) bool { return !kind(path, false) })
}

func (r *Resolver) globWithin(dir, pattern string) []string {
	found, workspace := []string{dir}, r.workspace()
	if filepath.IsAbs(pattern) {
		found = []string{"/"}
	}
	for name := range strings.SplitSeq(pattern, "/") {
		var next []string
		for _, parent := range found {
			if !strings.ContainsAny(name, `*?[\`) {
				next = append(next, filepath.Join(parent, name))
			} else if workspace.Contains(parent) {
				next = append(next, r.matchingEntries(parent, name)...)
			}
		}
		slices.Sort(next)
		found = slices.Compact(next)
	}
	return slices.DeleteFunc(found, func(path string) bool { return !workspace.Exists(path) || !workspace.Contains(path) })
}

func (r *Resolver) matchingEntries(dir, pattern string) []string {
	var paths []string
	for _, name := range r.Project.Entries(dir) {
		if matched, _ := filepath.Match(pattern, name); matched && (name[0] != '.' || pattern[0] == '.') {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}
