package evidence

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// mostNotes bounds what is listed of one override. It limits a report, and no verdict.
const mostNotes = 20

// Outcome is what one override does to the run.
type Outcome struct {
	// Replaced has what it takes the place of, for each set of hosts.
	Replaced []*Replaced
	Derived  []*plan.Derivation
	// Silenced has what tasks set under its name, to no effect. Selected has what it picks among the repo's own.
	Silenced, Selected []Note
	Registered         []source.Step
	CopiesSecret       *proposal.Remark
	TypeChanges        []proposal.Remark

	name     string
	value    *value.Value
	byOrigin map[source.Pos][]*Replaced
	// undefinedFor are the hosts for which the repo has no value at some task, whatever it has at others.
	undefinedFor []*vars.Class
}

// Replaced is a value that an override takes the place of.
type Replaced struct {
	*vars.Reading
	Hosts   *inventory.HostSet
	classes []*vars.Class
}

func (t *Trace) findOutcomes() map[string]*Outcome {
	outcomes := map[string]*Outcome{}
	for _, entry := range t.plan.ExtraVars.Entries() {
		name := entry.Key.Text
		outcomes[name] = &Outcome{name: name, value: entry.Value, Selected: t.selected[name]}
	}
	for _, replacement := range t.plan.Replacements {
		o := outcomes[replacement.Now.Name]
		if o.add(replacement.Was, replacement.Class); replacement.AtTask && replacement.Was.Winner == nil {
			o.undefinedFor = append(o.undefinedFor, replacement.Class)
		}
		o.CopiesSecret = cmp.Or(o.CopiesSecret, copiedSecret(replacement.Now))
	}
	for _, derivation := range t.plan.Derivations {
		if o := outcomes[derivation.Override]; derivation.Now.Value.Missing() == nil && len(o.Derived) < source.ShownVariables.Max {
			o.Derived = append(o.Derived, derivation)
		}
	}
	for _, step := range t.plan.Steps {
		for _, w := range step.Writes {
			outcomes[w.Name].Silenced = addNote(outcomes[w.Name].Silenced, Note{w.Pos, step.Task.Module + " " + w.Name, w.Shown})
		}
		if name := step.Task.Keywords.Get("register"); name != nil && outcomes[name.Text] != nil {
			outcomes[name.Text].noteRegister(name)
		}
	}
	for _, o := range outcomes {
		o.settleHosts()
		o.TypeChanges = o.typeChanges(t.plan)
	}
	return outcomes
}

// isRepoDefinition is true where a file of the repo defines the name with the override's own text.
func (o *Outcome) isRepoDefinition(p *plan.Plan) bool {
	restates := func(written *value.Value) bool {
		return written != nil && written.Pos.FileName() != "" && p.Resolver.Workspace().Contains(written.Pos.File.Path) &&
			len(written.AllMarks().From(value.FromOverride)) == 0 && value.Same(written, o.value) &&
			!written.Any(func(part *value.Value) bool { return part.Unsafe })
	}
	return slices.ContainsFunc(o.Replaced, func(was *Replaced) bool { return restates(was.Written) }) ||
		slices.ContainsFunc(p.References.Tables(), func(table *value.Mapping) bool { return restates(table.Get(o.name)) })
}

func (o *Outcome) noteRegister(name *value.Value) {
	if step := (source.Step{Place: source.PlaceOf(name.Pos), Note: "register: " + name.Text}); !slices.Contains(o.Registered, step) {
		o.Registered = append(o.Registered, step)
		o.Silenced = addNote(o.Silenced, Note{name.Pos, "register " + name.Text, value.GiveUp(value.Result.Because("a result"))})
	}
}

func (o *Outcome) add(was *vars.Reading, class *vars.Class) {
	known := o.byOrigin[was.Pos]
	// Only the latest few are compared, since a template may give every host a value of its own.
	for _, same := range known[max(0, len(known)-source.SampledClasses.Max):] {
		if value.Same(same.Value, was.Value) {
			same.classes = append(same.classes, class)
			return
		}
	}
	added := &Replaced{Reading: was, classes: []*vars.Class{class}}
	lazy.Put(&o.byOrigin, was.Pos, append(known, added))
	o.Replaced = append(o.Replaced, added)
}

// settleHosts gives each replaced value its hosts. A host that has any definition is not also listed as having none.
func (o *Outcome) settleHosts() {
	var defined []*inventory.HostSet
	for _, replaced := range o.Replaced {
		if replaced.Hosts = vars.HostsOf(replaced.classes); replaced.Winner != nil {
			defined = append(defined, replaced.Hosts)
		}
	}
	for _, replaced := range o.Replaced {
		if replaced.Winner == nil {
			replaced.Hosts = replaced.Hosts.Without(inventory.Union(defined...))
		}
	}
	o.Replaced = slices.DeleteFunc(o.Replaced, func(replaced *Replaced) bool { return replaced.Hosts == nil })
	slices.SortStableFunc(o.Replaced, func(a, b *Replaced) int { return cmp.Compare(b.Hosts.Len(), a.Hosts.Len()) })
}

// Note is a name with a value, at a place.
type Note struct {
	Pos   source.Pos
	Label string
	Value *value.Value
}

func addNote(notes []Note, note Note) []Note {
	if len(notes) >= mostNotes || slices.ContainsFunc(notes, func(known Note) bool { return known.Pos == note.Pos && known.Label == note.Label }) {
		return notes
	}
	return append(notes, note)
}

// selects notes that overrides pick among the repo's own hosts, files or settings.
func (t *Trace) selects(marks value.Marks, reading *vars.Reading) {
	label := reading.Name
	if label == catalogue.FreeFormParameter {
		label = "file"
	}
	for _, name := range marks.Names() {
		if reading.Value.Known() {
			t.selected[name] = addNote(t.selected[name], Note{reading.Pos, label, reading.Value})
		}
	}
}
