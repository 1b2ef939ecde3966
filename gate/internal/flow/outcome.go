package flow

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// The most derived values and choices that are kept for one override, and classes that are tried for each.
const (
	maxDerived = 20
	maxSelects = 20
	maxTries   = 32
)

// Outcome is what one override does to the run.
type Outcome struct {
	// Replaced has what it takes the place of, for each set of hosts.
	Replaced []*Replaced
	Derived  []Derived
	// Silenced has what tasks set under its name, to no effect. Selected has what it picks among the repo's own.
	Silenced, Selected []Note
	Registered         []source.Step
	Revealed           []Revealed
	CopiesSecret       *facts.Evidence
	TypeChanges        []facts.Evidence

	name     string
	value    *value.Value
	byOrigin map[source.Pos][]*Replaced
}

// Replaced is a value that an override takes the place of.
type Replaced struct {
	*resolve.Reading
	Hosts   *resolve.HostSet
	classes []*resolve.Class
}

// Derived is a variable that changes with an override. Was is nil where a task has already fixed the value.
type Derived struct {
	Name     string
	Pos      source.Pos
	Was, Now *value.Value
}

// Note is a name with a value, at a place. It is put into words only once every secret is known.
type Note struct {
	Pos   source.Pos
	Label string
	Value *value.Value
}

// replaced records what the override takes the place of here.
func (t *tracer) replaced(s *resolve.Scope, outcome *Outcome) {
	if !t.once(s, "replaced", outcome.name, false) {
		return
	}
	s.Each(func(one *resolve.Scope) {
		was := one.Without(outcome.name).Read(outcome.name)
		if len(t.Overrides) > 1 && len(overridesIn(was.Value)) > 0 {
			// The repo's own value, unless it cannot do without the other overrides.
			if alone := one.Without(t.allNames()...).Read(outcome.name); alone.Value.Missing() == nil {
				was = alone
			}
		}
		t.replacesVaulted(outcome.value, was)
		t.copiesSecret(one, outcome)
		outcome.add(was, one.Class())
	})
}

func (t *tracer) allNames() []string {
	var all []string
	for _, entry := range t.Walk.ExtraVars.Entries() {
		all = append(all, entry.Key.Text)
	}
	return all
}

func (o *Outcome) add(was *resolve.Reading, class *resolve.Class) {
	known := o.byOrigin[was.Pos]
	// Only the latest few are compared, since a template may give every host a value of its own.
	for _, same := range known[max(0, len(known)-maxTries):] {
		if value.Same(same.Value, was.Value) {
			same.classes = append(same.classes, class)
			return
		}
	}
	if o.byOrigin == nil {
		o.byOrigin = map[source.Pos][]*Replaced{}
	}
	added := &Replaced{Reading: was, classes: []*resolve.Class{class}}
	o.byOrigin[was.Pos], o.Replaced = append(known, added), append(o.Replaced, added)
}

// derive records the variables that change with the override, and looks among them for secrets that it fills.
func (t *tracer) derive(s *resolve.Scope, outcome *Outcome) {
	for _, name := range s.Run.Readers(outcome.name) {
		key := checkKey{purpose: "derived " + outcome.name, name: name}
		if t.checked[key] || t.Overrides[name] != nil || len(outcome.Derived) >= maxDerived && !secret.Name(name) {
			continue
		}
		tries := 0
		s.Some(func(one *resolve.Scope) bool {
			t.checked[key] = t.deriveOne(one, outcome, name)
			tries++
			return !t.checked[key] && tries < maxTries
		})
	}
}

func (t *tracer) deriveOne(s *resolve.Scope, outcome *Outcome, name string) bool {
	now := s.Without().Read(name)
	if !slices.Contains(overrideNames(overridesIn(now.Value)), outcome.name) {
		return false
	}
	t.passwordsUnder(s, now)
	if now.Value.Missing() != nil {
		return true
	}
	derived := Derived{Name: name, Pos: now.Pos, Now: now.Value}
	if was := s.Without(outcome.name).Read(name).Value; !slices.Contains(overrideNames(overridesIn(was)), outcome.name) {
		if derived.Was = was; value.Same(was, now.Value) {
			return false
		}
	}
	if len(outcome.Derived) < maxDerived {
		outcome.Derived = append(outcome.Derived, derived)
	}
	return true
}

// written notes a task that sets an overridden name.
func (t *tracer) written(s *resolve.Scope, binding resolve.Binding) {
	if outcome := t.Overrides[binding.Name]; outcome != nil {
		label := s.Task.Module
		if binding.Value.Kind == value.Object {
			label = "register"
		}
		if label == "include_vars" {
			// This is the value that the tasks after it would have had.
			t.replacesVaulted(outcome.value, s.Without().Evaluate(binding.Name, binding.Value))
		}
		outcome.Silenced = addNote(outcome.Silenced, Note{binding.Pos, label + " " + binding.Name, s.Shown(binding.Name, binding.Value)})
	}
}

func (t *tracer) registered(s *resolve.Scope) {
	if name := s.Task.Keywords.Get("register"); name != nil && t.Overrides[name.Text] != nil {
		outcome, step := t.Overrides[name.Text], source.Step{Place: source.PlaceOf(name.Pos), Note: "register: " + name.Text}
		if !slices.Contains(outcome.Registered, step) {
			outcome.Registered = append(outcome.Registered, step)
		}
	}
}

// selects notes that overrides pick among the repo's own hosts, files or settings.
func (t *tracer) selects(marks value.Marks, reading *resolve.Reading) {
	label := reading.Name
	if label == "_raw_params" {
		label = "file"
	}
	for _, name := range overrideNames(marks) {
		if outcome := t.Overrides[name]; outcome != nil && reading.Value.Known() {
			outcome.Selected = addNote(outcome.Selected, Note{reading.Pos, label, reading.Value})
		}
	}
}

func addNote(notes []Note, note Note) []Note {
	if len(notes) >= maxSelects || slices.ContainsFunc(notes, func(known Note) bool { return known.Pos == note.Pos && known.Label == note.Label }) {
		return notes
	}
	return append(notes, note)
}

// conclude settles the hosts of each replaced value. A host that has any definition is not also listed as having none.
func (o *Outcome) conclude(run *resolve.Run) {
	var defined []*resolve.HostSet
	for _, replaced := range o.Replaced {
		if replaced.Hosts = resolve.HostsOf(replaced.classes); replaced.Winner != nil {
			defined = append(defined, replaced.Hosts)
		}
	}
	for _, replaced := range o.Replaced {
		if replaced.Winner == nil {
			replaced.Hosts = replaced.Hosts.Without(resolve.Union(defined...))
		}
	}
	o.Replaced = slices.DeleteFunc(o.Replaced, func(replaced *Replaced) bool { return replaced.Hosts == nil })
	slices.SortStableFunc(o.Replaced, func(a, b *Replaced) int { return cmp.Compare(b.Hosts.Len(), a.Hosts.Len()) })
	o.TypeChanges = o.typeChanges(run)
}
