package resolve

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// here is the place of the evaluation under way, or else of the task or play.
func (s *Scope) here() source.Pos {
	switch {
	case s.stack.current != nil && s.stack.current.Pos.File != nil:
		return s.stack.current.Pos
	case s.Task != nil:
		return s.Task.Pos
	}
	return s.play.Pos
}

func (s *Scope) searchPath() []string {
	var dirs []string
	for use := s.frame.role; use != nil; use = use.parent {
		dirs = append(dirs, use.Dir)
	}
	if s.Task != nil && s.Task.Pos.File != nil {
		dirs = append(dirs, filepath.Dir(s.Task.Pos.File.Path))
	}
	return slices.Compact(append(dirs, s.play.Dir))
}

// SearchDirs is where a task's relative path is looked for. folder is files, templates or vars.
func (s *Scope) SearchDirs(folder string) []string {
	var dirs []string
	for _, dir := range s.searchPath() {
		dirs = append(dirs, dir+"/"+folder, dir)
	}
	return dirs
}

// taskDirs is where an included or imported task file is looked for.
func (s *Scope) taskDirs() []string {
	dirs := []string{filepath.Dir(s.Task.Pos.File.Path)}
	if use := s.frame.role; use != nil && s.Task.Module == "include_tasks" && !s.frame.inHandler {
		dirs = append([]string{use.Dir + "/tasks"}, dirs...)
	}
	for f := s.frame; f != nil && f.role == s.frame.role; f = f.parent {
		if f.file != "" {
			dirs = append(dirs, filepath.Dir(f.file))
		}
	}
	if use := s.frame.role; use != nil {
		dirs = append(dirs, use.Dir+"/tasks", use.Dir)
	}
	return slices.Compact(append(dirs, s.play.Dir, s.play.Dir+"/tasks"))
}

// fileKind says which entries a name may stand for. exact is false for one that a wildcard found.
type fileKind func(path string, exact bool) bool

func (s *Scope) anyFile(path string, _ bool) bool { return s.Run.workspace().IsFile(path) }

func (s *Scope) anyFolder(path string, _ bool) bool { return s.Run.workspace().IsDir(path) }

func (s *Scope) dataFile(path string, exact bool) bool {
	return s.Run.workspace().IsFile(path) && (exact || slices.Contains([]string{".yml", ".yaml", ".json"}, filepath.Ext(path)))
}

func (s *Scope) find(name string, dirs []string, kind fileKind) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = s.Run.workspace().Env["HOME"] + "/" + rest
	}
	for _, dir := range dirs {
		if path := s.Run.workspace().Join(dir, name); kind(path, true) {
			return path
		}
	}
	return ""
}

func (s *Scope) findInRepo(name string, dirs []string) string {
	if path := s.find(name, dirs, s.anyFile); path != "" && s.Run.workspace().Contains(path) {
		return path
	}
	return ""
}

// locate returns each file that name may stand for. sure says that it is known: one file, or none.
func (s *Scope) locate(name *Reading, dirs []string, kind fileKind) (paths []string, sure bool) {
	if s.leaves(name, dirs) {
		return nil, false
	}
	for _, one := range name.Value.Alternatives() {
		if one.Known() {
			paths = append(paths, s.find(strings.TrimSpace(one.Str()), dirs, kind))
			continue
		}
		paths = append(paths, s.guess(one, dirs, kind)...)
	}
	seen := map[string]bool{"": true}
	return slices.DeleteFunc(paths, func(path string) bool {
		repeated := seen[path]
		seen[path] = true
		return repeated
	}), name.Value.Known()
}

var globEscaper = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`)

// outlineGlob and outlinePattern match whatever text v may turn out to be.
func outlineGlob(v *value.Value) string {
	return strings.TrimSpace(outline(v, "*", globEscaper.Replace))
}

func outlinePattern(v *value.Value) *regexp.Regexp {
	return regexp.MustCompile("(?s)^" + outline(v, ".*", func(text string) string { return regexp.QuoteMeta(strings.ToValidUTF8(text, "")) }) + "$")
}

func outline(v *value.Value, hole string, literal func(string) string) string {
	var text strings.Builder
	for _, part := range v.TextParts() {
		if part.Hole {
			text.WriteString(hole)
		} else {
			text.WriteString(literal(part.Text))
		}
	}
	return text.String()
}
