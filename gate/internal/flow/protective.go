package flow

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/vargate/vargate/gate/internal/project"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/value"
)

// Protective says which work protects a host. Its fields add to what names and modules say.
type Protective struct {
	Roles, Tags []string
}

// Work names the protective work that the scope's task is part of, or returns "" if it is not.
// Stopping loudly, setting a variable and the like are not work.
func (p Protective) Work(s *resolve.Scope) string {
	if resolve.IsBookkeeping(s.Task.Module) {
		return ""
	}
	if work := p.named(s); work != "" && !keepsLocalFacts(s) {
		return work
	}
	return ""
}

// keepsLocalFacts is true of a task that only records what was done, in the host's facts.d.
func keepsLocalFacts(s *resolve.Scope) bool {
	if module := project.BaseName(s.Task.Module); module != "file" && module != "template" && module != "copy" && module != "ini_file" {
		return false
	}
	path := s.Without().Arg("dest", "path")
	return path != nil && path.Value.Kind == value.String && strings.Contains(path.Value.Text, "/facts.d")
}

func (p Protective) named(s *resolve.Scope) string {
	for _, role := range slices.Backward(s.Roles()) {
		if saysProtective(role) || slices.Contains(p.Roles, role) || slices.Contains(p.Roles, project.BaseName(role)) ||
			slices.ContainsFunc(p.Roles, func(listed string) bool { return project.BaseName(listed) == role }) {
			return "the role " + role
		}
	}
	task := s.Task
	if saysProtective(task.Name) || saysProtective(project.BaseName(task.Module)) || managesProtection(task) {
		return quoteTask(task)
	}
	for _, outer := range s.Enclosing() {
		if saysProtective(outer.Name) || saysProtective(fileName(outer)) && outer.Pos.File != s.Play().Pos.File {
			return quoteTask(task)
		}
	}
	if saysProtective(fileName(task)) || saysProtective(s.Play().Name) || saysProtective(filepath.Base(s.Play().Pos.FileName())) ||
		slices.ContainsFunc(s.Tags(), func(tag string) bool { return saysProtective(tag) || slices.Contains(p.Tags, tag) }) {
		return quoteTask(task)
	}
	return ""
}

func quoteTask(task *project.Task) string {
	if task.Name == "" || task.Pos.File.Decrypted {
		return "the " + project.BaseName(task.Module) + " task"
	}
	return `the task "` + task.Name + `"`
}

// fileName is the task's file, with the folders that it has under tasks/.
func fileName(task *project.Task) string {
	name := task.Pos.FileName()
	if i := strings.LastIndex(name, "tasks/"); i >= 0 {
		return name[i:]
	}
	return filepath.Base(name)
}

// managesProtection is true of a task that installs or starts something protective.
func managesProtection(task *project.Task) bool {
	if weakeningModules[project.BaseName(task.Module)] == nil {
		return false
	}
	return slices.ContainsFunc(project.AsList(task.Arg("name", "pkg")), func(name *value.Value) bool { return saysProtective(name.Text) })
}

func saysProtective(text string) bool {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.ContainsFunc(protectiveWords, func(known string) bool {
			stem, open := strings.CutSuffix(known, "*")
			return word == stem || open && strings.HasPrefix(word, stem)
		}) {
			return true
		}
	}
	return false
}

// weakens returns the argument by which the task turns a protection off, if it does.
func weakens(s *resolve.Scope) *resolve.Reading {
	for _, way := range weakeningModules[project.BaseName(s.Task.Module)] {
		if way.named {
			name := s.Arg("name", "pkg")
			if name == nil || name.Value.Missing() != nil || !saysProtective(name.Value.Str()) {
				continue
			}
		}
		if arg := s.Arg(way.arg); arg != nil && arg.Value.Known() && slices.Contains(way.values, strings.ToLower(arg.Value.Str())) {
			return arg
		}
	}
	return nil
}
