// Package pipeline finds the ansible-playbook commands in a repo's workflows, Jenkinsfiles and scripts,
// and follows free text into them. It reads syntax only: nothing is run, and the real environment is not consulted.
package pipeline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Placeholder stands for each stretch of an argument that is not constant.
const Placeholder = "\uE000"

// Invocation is one ansible-playbook command.
type Invocation struct {
	Pos source.Pos
	// Dir is the absolute working folder, as far as it is known.
	Dir string
	// Args are the words after ansible-playbook. They may hold secrets.
	Args []string
	// Gated says that it is the command of vargate run or check, or that its free text has all been checked before.
	Gated     bool
	FreeText  []FreeText
	Constants []Constant
	Form      Form

	// Vars has each extra var whose name is constant.
	Vars []Var
	// Open says that it also sets extra vars whose names only a run can tell.
	Open bool
	// Playbooks are as the command spells them.
	Playbooks []string
	// Targets has the playbooks and inventories as arguments, once for each way that a form can choose them.
	// It is empty if they are not known.
	Targets [][]string
}

// FreeText is a field that can be filled with any text, and that is pasted into a command.
type FreeText struct {
	Name string
	// Pos is where the field is declared. For the text of an event, it is where that is first used.
	Pos source.Pos
	// Via ends at the command. Its notes quote no source text.
	Via []source.Step
}

// Constant is an extra var whose name and value are both constant.
type Constant struct {
	Name  string
	Value *value.Value
}

// Var is what a command shows of an extra var.
type Var struct {
	Name string
	// Values has all that it can be, and is empty if that is not known.
	Values []*value.Value
	// Chosen says that a form offers the Values.
	Chosen bool
	// Type is "string", "number", "list" or "map" if that much is known of a var without Values.
	Type string
	// Secret says that it looks like a secret, or comes from the pipeline's store of them.
	Secret bool
	// Protected says that it travels encrypted or by --secret-env.
	Protected bool
}

// Scan finds the commands in those of the files that it understands, in order of file and line.
// A script that a pipeline calls is seen with what the pipeline gives it.
func Scan(ws *repo.Workspace, files []string) ([]Invocation, error) {
	s := newScanner(ws)
	for _, path := range files {
		if err := s.scanFile(path); err != nil {
			return nil, err
		}
	}
	return s.invocations(), nil
}

// Given describes a command that is typed out in full.
func Given(ws *repo.Workspace, args []string) Invocation {
	clean := make([]string, len(args))
	for i, arg := range args {
		clean[i] = withoutMarks(arg)
	}
	return newScanner(ws).describe(source.Pos{}, ws.Dir, clean, newJob())
}

// reachedCommand is a command as one path through the files reaches it.
type reachedCommand struct {
	Invocation
	called bool
}

// invocations drops the bare reading of a command that a caller reaches too, and joins those that are alike.
func (s *scanner) invocations() []Invocation {
	called := map[string]bool{}
	for _, found := range s.found {
		called[found.Pos.String()] = called[found.Pos.String()] || found.called
	}
	var all []Invocation
	index := map[string]int{}
	for _, found := range s.found {
		found.FreeText = slices.DeleteFunc(found.FreeText, func(text FreeText) bool { return s.handedOver[field{name: text.Name, pos: text.Pos}] })
		if called[found.Pos.String()] && !found.called && len(found.FreeText) == 0 {
			continue
		}
		key := strings.Join(append([]string{found.Pos.String(), found.Dir}, found.Args...), "\x00")
		if i, seen := index[key]; seen {
			all[i].join(found.Invocation)
		} else {
			index[key], all = len(all), append(all, found.Invocation)
		}
	}
	slices.SortStableFunc(all, func(a, b Invocation) int {
		return cmp.Or(strings.Compare(a.Pos.File.Name, b.Pos.File.Name), cmp.Compare(a.Pos.Line, b.Pos.Line))
	})
	return all
}

func (i *Invocation) join(other Invocation) {
	i.Gated, i.Open = i.Gated && other.Gated, i.Open || other.Open
	i.Vars = append(i.Vars, other.Vars...)
	for _, text := range other.FreeText {
		if !slices.ContainsFunc(i.FreeText, func(known FreeText) bool { return known.Name == text.Name && known.Pos == text.Pos }) {
			i.FreeText = append(i.FreeText, text)
		}
	}
	for _, target := range other.Targets {
		if !slices.ContainsFunc(i.Targets, func(known []string) bool { return slices.Equal(known, target) }) {
			i.Targets = append(i.Targets, target)
		}
	}
}
