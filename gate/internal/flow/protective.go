package flow

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// Protective says which work protects a host. Its fields add to what names and modules say.
type Protective struct {
	Roles, Tags []string
}

// Work names the protective work that the scope's task is part of, or returns "" if it is not.
// Setting a variable, printing a note and the like are not work.
func (p Protective) Work(s *resolve.Scope) string {
	if resolve.IsBookkeeping(s.Task.Module) && !standsForWork(s.Task) {
		return ""
	}
	if work := p.named(s); work != "" && !keepsLocalFacts(s) {
		return work
	}
	return ""
}

// standsForWork is true of a check that is named as protective, and of a debug task that holds the place of such work.
func standsForWork(task *playbook.Task) bool {
	if task.Module == "assert" {
		return saysProtective(task.Name)
	}
	return task.Module == "debug" && (task.Name == "" || saysProtective(task.Name)) && task.Arg("var") == nil &&
		!slices.ContainsFunc(wordsOf(task.Name), func(word string) bool { return slices.Contains(tellingWords, word) })
}

// keepsLocalFacts is true of a task that only records what was done, in the host's facts.d.
func keepsLocalFacts(s *resolve.Scope) bool {
	if module := playbook.BaseName(s.Task.Module); module != "file" && module != "template" && module != "copy" && module != "ini_file" {
		return false
	}
	path := s.Without().Arg("dest", "path")
	return path != nil && path.Value.Kind == value.String && strings.Contains(path.Value.Text, "/facts.d")
}

func (p Protective) named(s *resolve.Scope) string {
	for _, role := range slices.Backward(s.Roles()) {
		if saysProtective(role) || slices.Contains(p.Roles, role) || slices.Contains(p.Roles, playbook.BaseName(role)) ||
			slices.ContainsFunc(p.Roles, func(listed string) bool { return playbook.BaseName(listed) == role }) {
			return "the role " + role
		}
	}
	task := s.Task
	if saysProtective(ownName(task)) || managesProtection(task) {
		return quoteTask(task)
	}
	for _, outer := range s.Enclosing() {
		if saysProtective(outer.Name) || slices.ContainsFunc(outer.Tags, func(tag *value.Value) bool { return p.isTag(tag.Text) }) || saysProtective(fileName(outer)) && outer.Pos.File != s.Play().Pos.File {
			return quoteTask(task)
		}
	}
	if saysProtective(fileName(task)) || saysProtective(s.Play().Name) || saysProtective(filepath.Base(s.Play().Pos.FileName())) ||
		slices.ContainsFunc(s.Tags(), p.isTag) {
		return quoteTask(task)
	}
	return ""
}

func (p Protective) isTag(tag string) bool {
	return saysProtective(tag) || slices.Contains(p.Tags, tag)
}

// ownName leaves out the word "patch" where the task edits a file.
func ownName(task *playbook.Task) string {
	if task.Arg("dest", "path") == nil {
		return task.Name
	}
	return strings.Join(slices.DeleteFunc(wordsOf(task.Name), func(word string) bool { return word == "patch" }), " ")
}

func quoteTask(task *playbook.Task) string {
	if task.Name == "" || task.Pos.File.Decrypted {
		return "the " + playbook.BaseName(task.Module) + " task"
	}
	return `the task "` + task.Name + `"`
}

// fileName is the task's file, with the folders that it has under tasks/.
func fileName(task *playbook.Task) string {
	name := task.Pos.FileName()
	if i := strings.LastIndex(name, "tasks/"); i >= 0 {
		return name[i:]
	}
	return filepath.Base(name)
}

// managesProtection is true of a task whose module is protective, or that installs, starts or configures something which is.
func managesProtection(task *playbook.Task) bool {
	module := playbook.BaseName(task.Module)
	if path := task.Arg("dest", "path"); path != nil && strings.HasPrefix(path.Text, "/etc/") && module != "stat" && saysProtective(path.Text) {
		return true
	}
	if weakeningModules[module] != nil && (task.Arg("security") != nil ||
		slices.ContainsFunc(playbook.AsList(task.Arg("name", "pkg")), func(name *value.Value) bool { return saysProtective(name.Text) })) {
		return true
	}
	// The patch module edits source files.
	return module != "patch" && saysProtective(module)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func saysProtective(text string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool {
		return slices.ContainsFunc(protectiveWords, func(known string) bool {
			stem, open := strings.CutSuffix(known, "*")
			return word == stem || open && strings.Contains(word, stem)
		})
	})
}

// ways returns the arguments by which the task could turn a protection off.
func ways(s *resolve.Scope) []weakening {
	return slices.DeleteFunc(slices.Clone(weakeningModules[playbook.BaseName(s.Task.Module)]), func(way weakening) bool {
		if !way.named {
			return false
		}
		name := s.Arg("name", "pkg")
		return name == nil || name.Value.Missing() != nil || !saysProtective(name.Value.Str())
	})
}

func (w weakening) is(v *value.Value) bool {
	return v.Known() && slices.Contains(w.values, strings.ToLower(v.Str()))
}

// weakens returns the argument by which the task turns a protection off, if it does.
func weakens(s *resolve.Scope) *resolve.Reading {
	for _, way := range ways(s) {
		if arg := s.Arg(way.arg); arg != nil && way.is(arg.Value) {
			return arg
		}
	}
	return nil
}
