package vars

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Arg evaluates the first of the named parameters that the task is given, under any of its aliases, or returns nil.
func (s *Scope) Arg(parameters ...string) *Reading {
	var names []string
	for _, name := range parameters {
		names = append(append(names, name), s.Task.Plugin().Parameter(name).Aliases...)
	}
	return s.arg(names, sync.OnceValue(s.furtherArgs))
}

func (s *Scope) arg(names []string, further func() []*Reading) *Reading {
	for _, name := range names {
		if written := s.Task.Args.Get(name); written != nil {
			if reading := s.Evaluate(name, written); !IsOmitted(reading.Value) {
				return reading
			}
		}
	}
	var found *Reading
	for _, table := range further() {
		for _, name := range names {
			if found = found.orElse(table.field(name)); found != nil && !MayBeOmitted(found.Value) {
				return found
			}
		}
	}
	return found
}

// orElse is the reading of an argument, with another to take its place where it is left out. Either may be nil.
func (r *Reading) orElse(other *Reading) *Reading {
	if r == nil || other == nil {
		return cmp.Or(r, other)
	}
	both := r.Holding(value.Either(r.Value.Reason(), nil, Given(r.Value), other.Value))
	both.Reads = slices.Clone(r.Reads)
	both.restOn(other)
	return both
}

// MayBeOmitted reports whether omit is among the things that v may be.
func MayBeOmitted(v *value.Value) bool { return slices.ContainsFunc(v.Alternatives(), IsOmitted) }

// Given is what v may be where it is not omitted.
func Given(v *value.Value) *value.Value {
	given := slices.DeleteFunc(slices.Clone(v.Alternatives()), IsOmitted)
	if len(given) == 0 || len(given) == len(v.Alternatives()) {
		return v
	}
	return value.Either(v.Reason(), v.Marks, given...).With(v.Marks.As(value.Choice))
}

// Args evaluates every argument of the task. unnamed has what may hold further ones, under names that only a run can tell.
func (s *Scope) Args() (args, unnamed []*Reading) {
	further := s.furtherArgs()
	tables := []*value.Value{value.NewMap(s.Task.Args)}
	for _, table := range further {
		for _, one := range table.Value.Alternatives() {
			if tables = append(tables, one); one.Kind != value.Map && one.Kind != value.Null {
				unnamed = append(unnamed, table.Holding(one))
			}
		}
	}
	var names []string
	for _, table := range tables {
		for _, entry := range table.Entries() {
			if name := entry.Key.Text; !slices.Contains(names, name) {
				names = append(names, name)
				if reading := s.arg([]string{name}, func() []*Reading { return further }); reading != nil {
					args = append(args, reading)
				}
			}
		}
	}
	return args, unnamed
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
				if catalogue.BaseName(entry.Key.Text) == catalogue.BaseName(module) {
					found = append(found, entry.Value)
				} else if strings.HasPrefix(entry.Key.Text, "group/") {
					found = append(found, takenBy(catalogue.Module(module), entry.Value))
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
		if found := table.Get(name); found != nil && !IsOmitted(found) {
			possible = append(possible, found.With(table.Marks))
		} else if !table.Known() {
			possible = append(possible, value.GiveUp(table.Reason(), table))
		}
	}
	if len(possible) == 0 {
		return nil
	}
	if len(possible) < len(r.Value.Alternatives()) || slices.ContainsFunc(r.Value.Alternatives(), func(table *value.Value) bool { return !table.Known() }) {
		possible = append(possible, value.NewString(omitted))
	}
	field := *r
	field.Value = value.Either(r.Value.Reason(), r.Value.Marks, possible...)
	field.Name = name
	return &field
}

// ArgFlag reads a boolean argument. One that only a run can tell counts as true.
func (s *Scope) ArgFlag(name string, fallback bool) bool {
	if arg := s.Arg(name); arg != nil && arg.Value.Kind != value.Null {
		return FlagOf(arg.Value) != No
	}
	return fallback
}

// takenBy is the defaults of a group of modules, as far as module may be in the group.
func takenBy(module *catalogue.Plugin, defaults *value.Value) *value.Value {
	if defaults.Kind != value.Map && !module.Builtin {
		return defaults
	}
	taken := value.NewMapping(0)
	for _, entry := range defaults.Entries() {
		if !module.Builtin && module.Takes(entry.Key.Text) {
			taken.Set(entry.Key, entry.Value)
		}
	}
	return value.NewMap(taken).At(defaults.Pos)
}
