package resolve

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// fileArg evaluates the name of the file that a task imports or includes.
func (s *Scope) fileArg() *Reading {
	name := s.Arg(playbook.FreeForm, "file")
	if name == nil {
		s.Run.fail(source.Errorf(s.Task.Pos, "%s names no file", s.Task.Module))
	}
	return name
}

// chooseFiles finds the task or variables files that name may mean, and reports what it cannot find.
func (s *Scope) chooseFiles(name *Reading, dirs []string, tasks bool) ([]string, []*Guard) {
	files, sure := s.locate(name, dirs, s.dataFile)
	kind := fileGapKind(tasks)
	switch {
	case sure && len(files) == 0:
		s.missing(name, tasks)
	case sure:
		return files, s.decide(Choosing, Yes, name)
	case s.Escapes(name.Value, dirs):
		s.Run.gap(name.Pos, kind, "a file outside the repo is not read", tasks)
	default:
		files = slices.DeleteFunc(files, func(file string) bool { return !s.Run.holds(file, tasks) })
		if unseen := len(files) == 0 || isOpenEnded(name.Value); unseen || len(name.Value.Marks.From(value.FromFact)) == 0 {
			s.Run.gap(name.Pos, kind, OnlyARun+"file "+describeName(name)+" is, so every one that fits is taken", tasks && unseen)
		} else {
			s.Run.pickedByFacts(name)
		}
		if tasks {
			files = slices.DeleteFunc(files, s.isGuessedAgain)
		}
	}
	return files, s.decide(Choosing, Maybe, name)
}

// isGuessedAgain keeps guessed files that guess at one another from being walked in every order.
func (s *Scope) isGuessedAgain(file string) bool {
	nested := slices.ContainsFunc(s.guards, func(guard *Guard) bool { return guard.Kind == Choosing && guard.Truth == Maybe })
	again := s.frame.opened(file) > 0 || nested && s.play.guessed[file].Has(s.host)
	if !again {
		remember(&s.play.guessed, file, Union(s.play.guessed[file], s.Hosts()))
	}
	return again
}

func fileGapKind(tasks bool) string {
	if tasks {
		return "include"
	}
	return "vars"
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

// missing reports a file that is not there. An earlier task may yet make it.
func (s *Scope) missing(name *Reading, tasks bool) {
	s.wouldFail(notFound(name))
	s.Run.gap(name.Pos, fileGapKind(tasks), "no file matches "+describeName(name), tasks)
}

func notFound(name *Reading) error {
	return source.Errorf(name.Pos, "no file matches %s", describeName(name))
}

// describeName gives a file's name as its template where text was put into it, since that may yet prove to be a secret.
func describeName(name *Reading) string {
	shown := name.Value
	if len(shown.Marks.Flowing()) > 0 || shown.Kind != value.String {
		shown = name.Written
	}
	if shown.Kind != value.String || shown.Marks.Secret() {
		return "the name"
	}
	return secret.Redact(shown.Text)
}
