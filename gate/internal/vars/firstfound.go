package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var byWhatIsFound = value.Lookup.Because("the lookup first_found, by what a run finds")

// firstFound gives the first name that exists. A name that only a run can tell keeps every file that it could be.
func (s *Scope) firstFound(call jinja.LookupCall) *value.Value {
	s.readsUntracked()
	terms := call.Terms
	if call.Options.Get("files") != nil {
		terms = append([]*value.Value{value.NewMap(call.Options)}, terms...)
	}
	dirs := s.SearchDirs(s.firstFoundFolder())
	var chosen value.Marks
	var possible []*value.Value
	for _, name := range firstFoundNames(terms, call.Options.Get("paths")) {
		chosen = chosen.Union(name.AllMarks().As(value.Choice))
		if name.Kind == value.Undefined && len(name.Marks.From(value.FromFact)) == 0 {
			continue
		}
		paths, sure := s.Locate(s.termReading(name), dirs, s.Run.Project.AnyFile)
		for _, path := range paths {
			possible = append(possible, value.NewList(value.NewString(path)))
		}
		s.noteFound(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !s.mayMean(name, path) }))
		if sure && len(paths) > 0 {
			return value.Either(byWhatIsFound, chosen, possible...).With(chosen)
		}
	}
	return value.Either(byWhatIsFound, chosen, append(possible, value.NewList())...).With(chosen)
}

func (s *Scope) firstFoundFolder() string {
	switch {
	case s.Task == nil:
	case strings.Contains(s.Task.Module, "template"):
		return "templates"
	case strings.Contains(s.Task.Module, "var"):
		return "vars"
	}
	return "files"
}

func firstFoundNames(terms []*value.Value, paths *value.Value) []*value.Value {
	var names []*value.Value
	for _, term := range terms {
		switch term.Kind {
		case value.List:
			names = append(names, firstFoundNames(term.Items, paths)...)
		case value.Map:
			inner := paths
			if own := term.Get("paths"); own != nil {
				inner = own
			}
			for _, dir := range listOrOne(inner) {
				names = append(names, firstFoundNames(playbook.AsList(term.Get("files")), dir)...)
			}
		default:
			for _, dir := range listOrOne(paths) {
				if dir == nil || term.Kind == value.String && strings.HasPrefix(term.Text, "/") {
					names = append(names, term)
				} else {
					names = append(names, value.Concat(dir, value.NewString("/"), term))
				}
			}
		}
	}
	return names
}

// listOrOne gives one nil for no paths, so that the names are still tried once.
func listOrOne(paths *value.Value) []*value.Value {
	if list := playbook.AsList(paths); len(list) > 0 {
		return list
	}
	return []*value.Value{nil}
}
