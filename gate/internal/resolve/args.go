package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Arg evaluates the first of the named arguments that the task is given, or returns nil.
func (s *Scope) Arg(names ...string) *Reading {
	for _, name := range names {
		if written := s.Task.Args.Get(name); written != nil {
			if reading := s.Evaluate(name, written); !isOmitted(reading.Value) {
				return reading
			}
		}
	}
	for _, table := range s.furtherArgs() {
		for _, name := range names {
			if reading := table.field(name); reading != nil {
				return reading
			}
		}
	}
	return nil
}

// Args evaluates every argument of the task.
func (s *Scope) Args() []*Reading {
	var args []*Reading
	for _, name := range s.ArgNames() {
		if reading := s.Arg(name); reading != nil {
			args = append(args, reading)
		}
	}
	return args
}

// ArgNames names every argument of the task, as far as they are known.
func (s *Scope) ArgNames() []string {
	var names []string
	tables := []*value.Value{value.NewMap(s.Task.Args)}
	for _, table := range s.furtherArgs() {
		tables = append(tables, table.Value.Alternatives()...)
	}
	for _, table := range tables {
		for _, entry := range table.Entries() {
			if !slices.Contains(names, entry.Key.Text) {
				names = append(names, entry.Key.Text)
			}
		}
	}
	return names
}

// furtherArgs are the mappings of arguments that a template or module_defaults gives, nearest first.
func (s *Scope) furtherArgs() []*Reading {
	var tables []*Reading
	if s.Task.ArgsTemplate != nil {
		tables = append(tables, s.Evaluate("args", s.Task.ArgsTemplate))
	}
	for _, defaults := range s.ModuleDefaults(s.Task.Module) {
		tables = append(tables, s.Evaluate("module_defaults", defaults))
	}
	return tables
}

// ModuleDefaults returns the mappings that module_defaults gives a module here, as written and nearest first.
func (s *Scope) ModuleDefaults(module string) []*value.Value {
	if s.Keyword("module_defaults") == nil {
		return nil
	}
	var found []*value.Value
	for _, keywords := range s.KeywordTables() {
		for _, defaults := range playbook.AsList(keywords.Get("module_defaults")) {
			for _, entry := range defaults.Entries() {
				if playbook.BaseName(entry.Key.Text) == playbook.BaseName(module) {
					found = append(found, entry.Value)
				}
			}
		}
	}
	return found
}

// field is the reading of one key of a mapping, or nil if it surely has none.
func (r *Reading) field(name string) *Reading {
	var possible []*value.Value
	for _, table := range r.Value.Alternatives() {
		if found := table.Get(name); found != nil && !isOmitted(found) {
			possible = append(possible, found.With(table.Marks))
		} else if !table.Known() {
			possible = append(possible, value.NewUnknown(table.Text, table.AllMarks()))
		}
	}
	if len(possible) == 0 {
		return nil
	}
	field := *r
	field.Value = value.Either(r.Value.Text, r.Value.Marks, possible...)
	field.Name = name
	return &field
}

func (s *Scope) argFlag(name string, fallback bool) bool {
	if arg := s.Arg(name); arg != nil && arg.Value.Kind != value.Null {
		return FlagOf(arg.Value) != No
	}
	return fallback
}
