package vars

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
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
	Doubt value.Reason
	// Unsteady says what may give it another value in a run that goes otherwise. Only a verdict allows for that.
	Unsteady Unsteadiness
	// Template is the Jinja that made the value, if this reading is of one.
	Template *jinja.Template

	variable bool
	// isPart says that it is a template in a value, or a template file: what reads it fills it in then and there.
	isPart bool
	// probe says that it only stands in for a template whose inputs are being checked.
	probe bool
	// hasTable is holdsTable of the value, for the reading of a variable or a template.
	hasTable bool
}

// IsVariable tells the reading of a variable from that of a keyword, an argument or a part of a value.
func (r *Reading) IsVariable() bool { return r.variable }

func (r *Reading) restOn(other *Reading) {
	if !slices.Contains(r.Reads[max(0, len(r.Reads)-16):], other) {
		r.Reads = append(r.Reads, other)
	}
	r.Doubt, r.Unsteady = cmp.Or(r.Doubt, other.Doubt), max(r.Unsteady, other.Unsteady)
}

// InDoubt reports whether something that could not be read may change the value.
func (r *Reading) InDoubt() bool { return r.Doubt.Cause != 0 }

// HangsOnHosts is true of a reading that is made from a list of hosts which only a run can tell.
func (r *Reading) HangsOnHosts() bool {
	return r.Doubt.Cause == value.Outcome || r.Doubt.Cause == value.Batch
}

// Holding returns the reading with another value, such as one part of its own.
func (r *Reading) Holding(v *value.Value) *Reading {
	part := *r
	part.Value = v
	return &part
}

// stack is the evaluation under way. The views that one evaluation passes through share it.
type stack struct {
	current  *Reading
	depth    int
	underWay []leafInScope
	// cycles counts the times that a template was found to need itself.
	cycles int
	// template is the reading of the innermost template that is being filled in.
	template *Reading
	// filling is the innermost template, if it may be recalled.
	filling *filling
	// files counts the template files that are being filled in.
	files int
	// guessed has the templates and variables tried so far for a name that is not known, since each may hold such a name itself.
	// Those under way are true.
	guessed map[string]bool
	// guesses counts those names that are under way.
	guesses int
}

func (st *stack) startGuessing() (end func()) {
	if st.guesses++; st.guesses == 1 {
		st.guessed = map[string]bool{}
	}
	return func() { st.guesses-- }
}

// leafInScope is a template of a value, as one view fills it in.
type leafInScope struct {
	leaf  *value.Value
	scope *Scope
}

func (st *stack) note(reading *Reading) {
	if st.current != nil && !st.current.probe {
		st.current.restOn(reading)
	}
}

// within makes reading the current one while work runs.
func (s *Scope) within(reading *Reading, work func() *value.Value) {
	outer := s.stack.current
	s.stack.current = reading
	if s.stack.depth++; s.stack.depth > source.VariableDepth.Max {
		s.Run.Fail(source.VariableDepth.Exceeded(outer.Pos))
	}
	if s.Run.Err == nil {
		reading.Value = work()
	} else {
		reading.Value = value.NewInvalid("the walk has ended", nil)
	}
	s.stack.depth--
	s.stack.current = outer
}

// Read resolves a variable and templates it.
func (s *Scope) Read(name string) *Reading {
	variable := s.Run.lasting.variable(name)
	reading := s.settledVariable(variable)
	if s.Run.lasting.read(variable); reading == nil {
		reading = s.readAnew(name, variable)
	}
	if s.stack.current != nil && s.records() {
		s.Run.References.NoteRead(name)
	}
	if winner := reading.Winner; strings.HasPrefix(name, "ansible_") && (winner == nil || winner.Level == value.HostFacts) && names.FactClass(name) != "" {
		s.noteFactRead(name, true)
	}
	s.noteReadInTurn(reading)
	s.stack.note(reading)
	return reading
}

func (s *Scope) readAnew(name string, variable *dependency) *Reading {
	l := &s.Run.lasting
	cycles, before, class, filling, reader := s.stack.cycles, s.tally(), *s.Class, s.stack.filling, l.reader
	if variable.writtenAt == s.Order {
		s.notePassing()
	}
	made := newVariableReading(name)
	reading := &made.Reading
	s.stack.filling, l.reader = nil, variable
	s.within(reading, func() *value.Value {
		return s.Run.watched(name, s.underKeptKeys(name, s.orAnother(reading, s.resolve(made, s.expand))))
	})
	s.stack.filling, l.reader = filling, reader
	if cycles != s.stack.cycles {
		// It holds only while the template that it needs is under way.
		reading.hasTable = holdsTable(reading.Value)
		return reading
	}
	reading = s.earlierLike(reading)
	s.settleVariable(s.settle(reading, variable, before), class)
	return reading
}

// variableReading is a reading with room for its winner.
type variableReading struct {
	Reading
	room [1]Binding
}

func newVariableReading(name string) *variableReading {
	return &variableReading{Reading: Reading{Name: name, variable: true}}
}

// Raw resolves a variable and leaves it untemplated.
func (s *Scope) Raw(name string) *Reading {
	made := newVariableReading(name)
	made.Value = s.resolve(made, s.Run.Shown)
	return &made.Reading
}

// resolve picks the definitions that may win, and gives each its value through finish.
func (s *Scope) resolve(reading *variableReading, finish func(string, *value.Value) *value.Value) *value.Value {
	bindings := s.appendContenders(reading.room[:0], reading.Name)
	s.noteResolved(reading.Name, bindings)
	if len(bindings) > 0 || reading.Name != "item" && names.Class(reading.Name) != names.Magic {
		reading.Doubt = s.doubt(reading.Name, bindings)
	}
	reading.Unsteady = max(reading.Unsteady, s.unsteadiness(&reading.Reading, bindings))
	if len(bindings) == 0 {
		if strings.HasPrefix(reading.Name, "vault_") && reading.Doubt.Cause == value.NoKey {
			return value.NewUndefined(reading.Name).With(s.Run.sharedMark(value.Origin{Name: reading.Name, Vaulted: true}))
		}
		return value.NewUndefined(reading.Name)
	}
	reading.Winner, reading.Pos = &bindings[0], bindings[0].Pos
	var decidedBy value.Marks
	possible := make([]*value.Value, 0, 2)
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
	// A choice by an override stands even where the branches agree, since the run without it may not.
	return value.Either(undecided(bindings[0]), decidedBy, possible...).With(decidedBy.From(value.FromOverride))
}

func undecided(binding Binding) value.Reason {
	if binding.Pos.File == nil {
		return value.Outcome.Because("a definition that may or may not apply")
	}
	return value.Outcome.Because("the definition at " + binding.Pos.String() + ", which may or may not apply")
}

// contenders goes down the ladder until a definition is sure to hide those below it.
func (s *Scope) contenders(name string) []Binding {
	s.noteDefinitionsRead(name)
	return s.appendContenders(nil, name)
}

func (s *Scope) appendContenders(bindings []Binding, name string) []Binding {
	d := descent{Scope: s, name: name, found: bindings}
	d.ladder()
	return d.found
}

// contend adds a definition to the contenders, and reports whether any below it can still win.
func (d *descent) contend(binding Binding) bool {
	if binding.absorbed {
		return true
	}
	if binding.merged != nil {
		binding.Value = binding.merged
	}
	if binding.hangsOn != nil && d.host != noHost && !d.hostOnly {
		// Each class has guards of its own.
		d.Class.particular++
		d.noteAskedAbout(binding.hangsOn)
		binding.Maybe = binding.Maybe && !d.Holds(binding.hangsOn)
	}
	if binding.OnStandby && binding.Maybe && !d.afterFailure && d.stack.current != nil {
		d.stack.current.Unsteady = BySkippedWrite
		return true
	}
	binding.Maybe = binding.Maybe || (d.Run.Exact || d.afterFailure) && d.mayLack(binding)
	// A file that is included again and again may set the same value each time.
	if last := len(d.found) - 1; last >= 0 && binding.Maybe && d.found[last].Value == binding.Value {
		d.found[last].Marks = d.found[last].Marks.Union(binding.Marks)
		d.found[last].Causes = slices.Concat(d.found[last].Causes, binding.Causes)
		return true
	}
	d.found = append(d.found, binding)
	return !d.hides(binding)
}

// hides reports whether a definition leaves nothing of those below it.
func (s *Scope) hides(binding Binding) bool { return !binding.Maybe && !s.merges(binding) }

func (s *Scope) merges(binding Binding) bool {
	return s.Run.Settings().MergeHashes && binding.Value.Kind == value.Map && binding.Level != 0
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

// MergedOver gives a map folded over each value that a variable may have as it is written.
func (s *Scope) MergedOver(name string, upper *value.Value) (merged []*value.Value) {
	bindings := s.View().contenders(name)
	for i, binding := range bindings {
		lower := s.mergedFrom(bindings[i:])
		for _, one := range lower.Alternatives() {
			merged = append(merged, value.Merge(one, upper))
		}
		if !binding.Maybe {
			return merged
		}
	}
	return append(merged, upper)
}

// replaces is true of the rungs within which Ansible does not merge.
func replaces(upper, lower value.Level) bool {
	return lower == value.BlockVars && upper <= value.TaskVars || lower == value.IncludeParams && upper == lower
}

func (s *Scope) underKeptKeys(name string, v *value.Value) *value.Value {
	kept := s.Run.KeptKeys[name]
	if kept == nil {
		return v
	}
	return v.Apply(func(one *value.Value) *value.Value { return value.Merge(one.Forced(), s.expand(name, kept)) })
}

type watchKey struct {
	name   string
	hidden bool
}

// watched marks the value of a variable that the run watches.
func (r *Run) watched(name string, v *value.Value) *value.Value {
	if marks := r.PassedOver[name]; marks != nil {
		return v.With(marks)
	}
	if hidden, is := r.Watched[name]; is {
		return v.With(r.watchMarksOf(name, hidden))
	}
	return v
}

func (r *Run) watchMarksOf(name string, hidden bool) value.Marks {
	key := watchKey{name, hidden}
	if r.watchMarks[key] == nil {
		marks := value.MarkOf(&value.Origin{Kind: value.FromOverride, Name: name}).As(value.Choice)
		if hidden {
			marks = marks.Union(secretMark(name, source.Pos{}))
		}
		lazy.Put(&r.watchMarks, key, marks)
	}
	return r.watchMarks[key]
}

// editName stands among the watched variables for whatever an edited task decides. No variable can have it.
const editName = "(edit)"

// EditGuards marks a place that lies in an edited playbook or task file.
func (s *Scope) EditGuards(pos source.Pos) []*Guard {
	isEdit := func(guard *Guard) bool { return guard.Reading.Name == editName }
	if s.Run.Edited == nil || pos.File == nil || !s.Run.Edited(pos) || slices.ContainsFunc(s.Guards, isEdit) {
		return nil
	}
	// It has no value of its own, so nothing seems to differ for resting on it.
	reading := &Reading{Name: editName, Value: NewResult(value.Reason{}, nil, nil)}
	return []*Guard{{Kind: Testing, Truth: Yes, Reading: reading, Marks: s.Run.watchMarksOf(editName, false)}}
}
