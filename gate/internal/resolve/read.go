package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Reading is one evaluation, with the evaluations that it rested on.
type Reading struct {
	// Name is the variable, keyword or argument.
	Name string
	// Written is the value before templating. It is nil where nothing defines the name.
	Written *value.Value
	Value   *value.Value
	Pos     source.Pos
	// Winner is the highest definition, if the reading is of a variable that has one.
	Winner *Binding
	Reads  []*Reading
	// Doubt says why something that could not be read may change the value.
	Doubt string

	variable bool
}

// IsVariable tells the reading of a variable from that of a keyword, an argument or a part of a value.
func (r *Reading) IsVariable() bool { return r.variable }

func (r *Reading) restOn(other *Reading) {
	if !slices.Contains(r.Reads[max(0, len(r.Reads)-16):], other) {
		r.Reads = append(r.Reads, other)
	}
	if r.Doubt == "" {
		r.Doubt = other.Doubt
	}
}

// stack is the evaluation under way. The views that one evaluation passes through share it.
type stack struct {
	current *Reading
	depth   int
	// cycles counts the times that a template was found to need itself.
	cycles int
	// guessed has the templates tried so far for a name that is not known, since each may hold such a lookup itself.
	guessed map[string]bool
}

func (st *stack) note(reading *Reading) {
	if st.current != nil {
		st.current.restOn(reading)
	}
}

// within makes reading the current one while work runs.
func (s *Scope) within(reading *Reading, work func() *value.Value) {
	outer := s.stack.current
	s.stack.current = reading
	if s.stack.depth++; s.stack.depth > source.VariableDepth.Max {
		s.Run.fail(source.VariableDepth.Exceeded(outer.Pos))
	}
	if s.Run.err == nil {
		reading.Value = work()
	} else {
		reading.Value = value.NewInvalid("the walk has ended", nil)
	}
	s.stack.depth--
	s.stack.current = outer
}

// Read resolves a variable and templates it.
func (s *Scope) Read(name string) *Reading {
	reading := s.memo.variables[name]
	if reading == nil {
		cycles := s.stack.cycles
		reading = &Reading{Name: name, variable: true}
		s.within(reading, func() *value.Value { return s.resolve(reading, s.expand) })
		if cycles == s.stack.cycles {
			remember(&s.memo.variables, name, reading)
		}
	}
	if s.stack.current != nil && s.ignored == nil {
		s.Run.graph.noteRead(name)
	}
	s.stack.note(reading)
	return reading
}

// Raw resolves a variable and leaves it untemplated.
func (s *Scope) Raw(name string) *Reading {
	reading := &Reading{Name: name, variable: true}
	reading.Value = s.resolve(reading, s.Shown)
	return reading
}

// resolve picks the definitions that may win, and gives each its value through finish.
func (s *Scope) resolve(reading *Reading, finish func(string, *value.Value) *value.Value) *value.Value {
	bindings := s.contenders(reading.Name)
	if len(bindings) > 0 || reading.Name != "item" && names.Class(reading.Name) != names.Magic {
		reading.Doubt = s.doubt(bindings)
	}
	if len(bindings) == 0 {
		if strings.HasPrefix(reading.Name, "vault_") && strings.Contains(reading.Doubt, "encrypted") {
			return value.NewUndefined(reading.Name).With(vaultMark(reading.Name, source.Pos{}))
		}
		return value.NewUndefined(reading.Name)
	}
	reading.Winner, reading.Pos = &bindings[0], bindings[0].Pos
	var possible []*value.Value
	var decidedBy value.Marks
	for i, binding := range bindings {
		written := s.mergedFrom(bindings[i:])
		if i == 0 {
			reading.Written = written
		}
		for _, cause := range binding.Causes {
			reading.restOn(cause)
		}
		if !binding.Maybe {
			possible = append(possible, finish(reading.Name, written).With(binding.Marks))
			break
		}
		possible, decidedBy = append(possible, finish(reading.Name, written)), decidedBy.Union(binding.Marks)
		if i == len(bindings)-1 {
			possible = append(possible, value.NewUndefined(reading.Name))
		}
	}
	if len(possible) == 1 {
		return possible[0]
	}
	// A choice by an override stands even where the branches agree, since the baseline may not.
	return value.Either(undecided(bindings[0]), decidedBy, possible...).With(decidedBy.From(value.FromOverride))
}

func undecided(binding Binding) string {
	if binding.Pos.File == nil {
		return "a definition that may or may not apply"
	}
	return "the definition at " + binding.Pos.String() + ", which may or may not apply"
}

// contenders goes down the ladder until a definition is sure to hide those below it.
func (s *Scope) contenders(name string) []Binding {
	var bindings []Binding
	for binding := range s.Bindings(name) {
		if binding.absorbed {
			continue
		}
		if binding.merged != nil {
			binding.Value = binding.merged
		}
		if binding.hangsOn != nil && s.host != noHost && !s.hostOnly && s.holds(binding.hangsOn) {
			binding.Maybe = false
		}
		// A file that is included again and again may set the same value each time.
		if last := len(bindings) - 1; last >= 0 && binding.Maybe && bindings[last].Value == binding.Value {
			bindings[last].Marks = bindings[last].Marks.Union(binding.Marks)
			bindings[last].Causes = slices.Concat(bindings[last].Causes, binding.Causes)
			continue
		}
		bindings = append(bindings, binding)
		if !binding.Maybe && !s.merges(binding) {
			break
		}
	}
	return bindings
}

func (s *Scope) merges(binding Binding) bool {
	return s.Run.settings().MergeHashes && binding.Value.Kind == value.Map && binding.Level != 0
}

// mergedFrom folds the first binding over those below it, as hash_behaviour says.
func (s *Scope) mergedFrom(bindings []Binding) *value.Value {
	if !s.merges(bindings[0]) {
		return bindings[0].Value
	}
	var merged *value.Value
	for i, binding := range slices.Backward(bindings) {
		if i == 0 || !replaces(bindings[i-1].Level, binding.Level) {
			merged = value.Merge(merged, binding.Value)
		}
	}
	return merged
}

// replaces is true of the rungs within which Ansible does not merge.
func replaces(upper, lower value.Level) bool {
	return lower == value.BlockVars && upper <= value.TaskVars || lower == value.IncludeParams && upper == lower
}
