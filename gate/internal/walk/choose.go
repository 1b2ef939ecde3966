package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// fileArg evaluates the name of the file that a task imports or includes.
func (s cursor) fileArg() *vars.Reading {
	name := s.Arg(catalogue.FreeFormParameter, "file")
	if name == nil {
		s.Run.Fail(source.Errorf(s.Task.Pos, "%s names no file", s.Task.Module))
	}
	return name
}

// isInGuess is true in a file or a role that only a run can name.
func (s cursor) isInGuess() bool {
	return slices.ContainsFunc(s.Guards, func(guard *vars.Guard) bool { return guard.Kind == vars.Choosing && guard.Truth == vars.Maybe })
}

// isGuessedAgain keeps guessed files that guess at one another from being walked in every order.
func (s cursor) isGuessedAgain(file string) bool {
	host, _ := s.Host()
	again := s.Frame.Opened(file) > 0 || s.isInGuess() && s.play.guessed[file].Has(host)
	if !again {
		lazy.Put(&s.play.guessed, file, inventory.Union(s.play.guessed[file], s.Hosts()))
	}
	return again
}

// chooseTaskFiles finds the task files that name may mean.
func (s cursor) chooseTaskFiles(name *vars.Reading) ([]string, []*vars.Guard) {
	files, guards := s.ChooseFiles(name, s.TaskDirs(), value.InInclude)
	if !vars.AllSure(guards) {
		files = slices.DeleteFunc(files, s.isGuessedAgain)
	}
	return files, guards
}
