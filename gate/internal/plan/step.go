package plan

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Depth says how much of a step was worked out.
type Depth uint8

// The depths.
const (
	// Passed is a task whose own conditions and loop were not evaluated, so it may or may not run.
	Passed Depth = iota
	// Reached is one turn of a task that may run, with all its guards.
	Reached
	// Described also has the fields of Details.
	Described
)

// Step is a task, for one class of hosts and one loop item.
type Step struct {
	vars.Site
	Depth Depth
	// Item has the loop's variables, and Turn is its place in the loop.
	Item *value.Mapping
	Turn int
	// InReach says that it is described because an override may reach it.
	InReach bool
	// Unread says that it stands for the tasks of a role which cannot be read.
	Unread bool
	// Writes are what it sets under the name of an override, to no effect.
	Writes []Write
	// Notifies has the handlers that it may set off.
	Notifies []*playbook.Task
	Details
}

// Details are what a task is given, and where it runs.
type Details struct {
	// Module is set where a template gives the module's name.
	Module *vars.Reading
	// Args are named as they are written. UnnamedArgs may hold further ones, under names that only a run can tell.
	Args, UnnamedArgs []*vars.Reading
	// Omitted are the arguments that omit leaves out, each as empty text with the marks of that choice, if an override may reach the task.
	Omitted []*vars.Reading
	// Checks are the conditions of an assert, if the Focus asks for Overrides or Failures.
	Checks []*vars.Reading
	// Keywords has those that hold a template, nearest first. Only environment can be there twice.
	Keywords []*vars.Reading
	// Templates has each template file that it may send, filled in, if the Focus may reach into that file.
	Templates []*vars.Reading
	// Sent names the file of the control node that it sends as it is. SendsSecret says that this may be a key or a vaulted file.
	Sent        *vars.Reading
	SendsSecret bool
	// Copies has the content of each file that Sent may be, if the Focus asks for files.
	Copies []*value.Value
	// Scripts has the same for a file that it runs, if an override may reach the task.
	Scripts []string
	// LacksContent says that it sends a file which the Focus did not ask for.
	LacksContent bool
	// Escapes are the arguments by which an override leads the control node to a file out of bounds.
	Escapes []*vars.Reading
	// OnControlNode says that the module may run there: by its host, its connection or its delegate.
	OnControlNode bool
	// HostIsControlNode leaves the delegate aside.
	HostIsControlNode bool
	// Machines are what delegate_to, or the name in add_host, may be where an override is in it.
	Machines []Machine
}

// Write is a variable that a task sets.
type Write struct {
	value.Definition
	// Shown is the value as written, and Filled as later tasks would have had it. Both have their secrets marked.
	Shown  *value.Value
	Filled *vars.Reading
}

// Machine is one thing that a name may be.
type Machine struct {
	// Reading is the whole keyword or argument, and Name one of its alternatives.
	Reading *vars.Reading
	Name    *value.Value
	// Listed says that the inventory has it.
	Listed, IsControlNode bool
}

// Plugin is what the catalogue knows of the step's module. A play starts with setup.
func (s *Step) Plugin() *catalogue.Plugin {
	if s.Task == nil {
		return catalogue.Module("setup")
	}
	return s.Task.Plugin()
}

// Arg returns the first of the parameters that the step is given, under any of its aliases, or nil.
func (s *Step) Arg(parameters ...string) *vars.Reading {
	for _, wanted := range parameters {
		for _, arg := range s.Args {
			if arg.Name == wanted || s.Plugin().Parameter(arg.Name).Name == wanted {
				return arg
			}
		}
	}
	return nil
}

// KeywordReading returns the nearest setting of a keyword, if that is a template, or nil.
func (s *Step) KeywordReading(name string) *vars.Reading {
	if i := slices.IndexFunc(s.Keywords, func(keyword *vars.Reading) bool { return keyword.Name == name }); i >= 0 {
		return s.Keywords[i]
	}
	return nil
}

// Content is what the step writes by filling in a template or by copying, or nil if it is not known to write any.
func (s *Step) Content() *value.Value {
	contents := slices.Clone(s.Copies)
	for _, template := range s.Templates {
		contents = append(contents, template.Value)
	}
	if given := s.Arg("content"); given != nil && s.Plugin().Parameter("src").Meaning == catalogue.LocalFile {
		return given.Value
	}
	switch len(contents) {
	case 0:
		return nil
	case 1:
		return contents[0]
	}
	return value.Either(value.RunTimeName.Because("which file is sent"), nil, contents...)
}

// Readings returns all that the step is given.
func (s *Step) Readings() []*vars.Reading {
	all := slices.Concat(s.Args, s.UnnamedArgs, s.Keywords, s.Templates)
	if s.Module != nil {
		all = append(all, s.Module)
	}
	return all
}

// IsUnlogged reports whether no_log may be on for the step.
func (s *Step) IsUnlogged() bool {
	flag := s.Keyword("no_log")
	if reading := s.KeywordReading("no_log"); reading != nil {
		// Where an override turns it off, the repo still meant the arguments to stay out of logs.
		return vars.FlagOf(reading.Value) != vars.No || len(reading.Value.AllMarks().From(value.FromOverride)) > 0
	}
	return flag != nil && vars.FlagOf(flag) != vars.No
}

// Marks are those of all that the step is given.
func (s *Step) Marks() (marks value.Marks) {
	for _, reading := range s.Readings() {
		marks = marks.Union(reading.Value.Forced().AllMarks())
	}
	return marks
}

// workKeywords are the keywords that say how a task's work is done.
var workKeywords = lazy.Set(`become become_user become_method become_flags become_exe remote_user connection port delegate_to delegate_facts
	run_once environment check_mode no_log ignore_errors changed_when failed_when until retries async notify`)

// WorkKeywords has those that are set for the step, filled in.
func (s *Step) WorkKeywords() *value.Mapping {
	keywords := &value.Mapping{}
	for _, table := range slices.Backward(s.KeywordTables()) {
		for _, entry := range table.Entries() {
			name, v := entry.Key.Text, entry.Value
			if !workKeywords()[name] {
				continue
			}
			if i := slices.IndexFunc(s.Keywords, func(reading *vars.Reading) bool { return reading.Written == v }); i >= 0 {
				v = s.Keywords[i].Value
			}
			if name == "environment" {
				v = value.Merge(keywords.Get(name), v)
			}
			keywords.Put(name, v)
		}
	}
	return keywords
}

// OpenGuards are the decisions on the way to the step that only a run can make. A handler has none but its own.
func (s *Step) OpenGuards() []*vars.Guard {
	return slices.DeleteFunc(slices.Clone(s.Guards), func(guard *vars.Guard) bool {
		return guard.Truth == vars.Yes || s.Frame.InHandler && guard.Task != s.Task
	})
}
