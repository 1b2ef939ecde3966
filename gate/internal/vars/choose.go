package vars

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Locate returns each file that name may stand for. sure says that it is known: one file, or none.
func (s *Scope) Locate(name *Reading, dirs []string, kind playbook.FileKind) (paths []string, sure bool) {
	if s.Leaves(name, dirs) {
		return nil, false
	}
	paths = s.Run.Project.Locate(name.Value, dirs, kind)
	s.noteIfRewritten(name, dirs, paths)
	return paths, name.Value.Known()
}

// Leaves reports whether an override leads a path of the control node out of bounds, and records it if so.
func (s *Scope) Leaves(path *Reading, dirs []string) bool {
	escapes := s.Run.Project.Escapes(path.Value, dirs)
	if escapes && s.records() {
		s.Run.Escapes = append(s.Run.Escapes, Occurrence{s.Site, path})
	}
	return escapes
}

// ChooseFiles finds the task files or the variables files that name may mean, and reports what it cannot find.
func (s *Scope) ChooseFiles(name *Reading, dirs []string, part value.RunPart) ([]string, []*Guard) {
	tasks := part == value.InInclude
	files, sure := s.Locate(name, dirs, func(path string, exact bool) bool {
		// A name of which nothing is written would fit every README and Makefile.
		isBare := filepath.Ext(path) == "" && len(name.Value.TextParts()) > 1
		return s.Run.Project.DataFile(path, exact || isBare) && (exact || s.Run.holds(path, tasks))
	})
	switch {
	case sure && len(files) == 0:
		s.Missing(name, part)
	case sure:
		s.NoteFound(name.Value)
		return files, s.Decide(Choosing, Yes, name)
	case s.Run.Project.Escapes(name.Value, dirs):
		s.Run.Gap(name.Pos, part, value.OutsideRepo.Because("a file outside the repo is not read"), tasks)
	default:
		files = slices.DeleteFunc(files, func(file string) bool { return !s.Run.holds(file, tasks) })
		if MayBeUnread(name, files) {
			s.Run.Gap(name.Pos, part, Unnamed("file", name), tasks)
		}
	}
	return files, s.Decide(Choosing, Maybe, name)
}

// MayBeUnread is false of a choice whose every candidate is among those found.
func MayBeUnread(name *Reading, found []string) bool {
	return len(found) == 0 || playbook.IsOpenEnded(name.Value)
}

// Unnamed is the reason for taking every file, or other thing, that fits a name.
func Unnamed(thing string, name *Reading) value.Reason {
	return value.RunTimeName.Because("only a run can tell which " + thing + " " + DescribeName(name) + " is, so every one that fits is taken")
}

// Missing reports a file that is not there. An earlier task may yet make it.
func (s *Scope) Missing(name *Reading, part value.RunPart) {
	if s.Keyword("failed_when") != nil && part == value.InVarsFile {
		// The repo has said that the file is optional.
		return
	}
	s.WouldFail(NotFound(name))
	s.Run.Gap(name.Pos, part, value.NoSuchFile.Because("no file matches "+strings.TrimPrefix(DescribeName(name), s.Run.Workspace().Root+"/")), part == value.InInclude)
}

// holds reports whether a file that a wildcard found may be a list of tasks, or else a mapping of variables.
func (r *Run) holds(path string, tasks bool) bool {
	content, err := r.Project.Document(path)
	if err != nil {
		return errors.Is(err, secret.ErrNoKey)
	}
	if tasks {
		return content.Kind == value.List && !playbook.IsPlaybook(content)
	}
	return content.Kind == value.Map
}

// NotFound is the error for a name that no file has.
func NotFound(name *Reading) error {
	return source.Errorf(name.Pos, "no file matches %s", DescribeName(name))
}

// DescribeName gives a file's name as its template where text was put into it, since that may yet prove to be a secret.
func DescribeName(name *Reading) string {
	shown := name.Value
	if len(shown.Marks.Flowing()) > 0 || shown.Kind != value.String {
		shown = name.Written
	}
	if shown.Kind != value.String || shown.Marks.Secret() {
		return "the name"
	}
	return secret.Redact(shown.Text)
}
