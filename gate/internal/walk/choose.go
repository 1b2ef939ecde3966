package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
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

// chooseTaskFiles finds the task files that name may mean.
func (s cursor) chooseTaskFiles(name *vars.Reading) ([]string, []*vars.Guard) {
	files, guards := s.ChooseFiles(name, s.TaskDirs(), value.InInclude)
	if !hasHole(name.Value) {
		return files, guards
	}
	files = slices.DeleteFunc(files, func(file string) bool { return s.Frame.Opened(file) > 0 })
	if s.guessesAround() >= source.NestedGuesses.Max {
		// Files whose names may mean one another would otherwise be walked in every order.
		all := len(files)
		if files = slices.DeleteFunc(files, func(file string) bool { return s.play.guessed[file] }); len(files) < all {
			s.Run.Gap(name.Pos, value.InInclude, value.PastCap(source.NestedGuesses), true)
		}
	}
	for _, file := range files {
		lazy.Put(&s.play.guessed, file, true)
	}
	return files, guards
}

// guessesAround counts the files and roles around the cursor whose names only a run can complete.
func (s cursor) guessesAround() (count int) {
	for _, guard := range s.Guards {
		if guard.Kind == vars.Choosing && guard.Task != nil && hasHole(guard.Reading.Value) {
			count++
		}
	}
	return count
}

func hasHole(name *value.Value) bool {
	return slices.ContainsFunc(name.Alternatives(), func(one *value.Value) bool { return !one.Known() })
}
