package evidence

import (
	"cmp"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/parallel"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Trace is where overrides and facts arrive in one plan. Some arrivals count only if the run would be different
// without the override; see Comparison.
type Trace struct {
	plan       *plan.Plan
	protective Protective
	arrivals   []*arrival
	// isDigested is true of the result of Digested.
	isDigested bool
	// selected has what each override picks among the repo's own hosts, files and settings.
	selected    map[string][]Note
	deciding    map[guardKey]value.Marks
	withholding func() *withholding
	hostsByCall func() map[plan.Call]*inventory.HostSet
	protecting  func() []string
	// Outcomes has what became of each extra var, by name.
	Outcomes  func() map[string]*Outcome
	standings func() standings
}

// Follow traces a plan that was made with Focus.Overrides, Focus.Facts or both.
func Follow(p *plan.Plan, protective Protective) *Trace {
	t := &Trace{plan: p, protective: protective, selected: map[string][]Note{}}
	t.withholding, t.Outcomes, t.standings = sync.OnceValue(t.findWithholding), sync.OnceValue(t.findOutcomes), sync.OnceValue(t.findStandings)
	t.hostsByCall = sync.OnceValue(func() map[plan.Call]*inventory.HostSet { return plan.HostsByCall(p.Unfailed()) })
	t.protecting = sync.OnceValue(t.findProtecting)
	for _, play := range p.Plays {
		t.targets(play)
	}
	for _, connection := range p.Connections {
		t.connection(connection)
	}
	for _, escape := range p.Escapes {
		t.escapes(escape.Site, escape.Reading, nil)
	}
	for _, lookup := range p.Lookups {
		t.lookup(lookup)
	}
	for _, made := range p.Reevaluated {
		t.reevaluated(made)
	}
	for _, made := range p.Decisions {
		if guard := made.Guard; guard.Kind == vars.Choosing && guard.Truth == vars.Yes && guard.Reading.Name != "notify" {
			t.selects(guard.Marks.From(value.FromOverride), guard.Reading)
		}
	}
	for _, part := range parallel.MapRuns(slices.Collect(p.Described()), t.ofSteps) {
		t.arrivals = append(t.arrivals, part.arrivals...)
		for name, notes := range part.selected {
			for _, note := range notes {
				t.selected[name] = addNote(t.selected[name], note)
			}
		}
	}
	slices.SortStableFunc(t.arrivals, func(a, b *arrival) int { return cmp.Compare(a.site.Order, b.site.Order) })
	return t
}

// ofSteps is a trace of some of the plan's steps alone.
func (t *Trace) ofSteps(steps []*plan.Step) *Trace {
	part := &Trace{plan: t.plan, protective: t.protective, protecting: t.protecting, selected: map[string][]Note{}}
	for _, step := range steps {
		part.step(step)
	}
	return part
}

func (t *Trace) step(step *plan.Step) {
	t.factSettings(step)
	if step.Task == nil {
		return
	}
	t.factDecisions(step)
	t.commands(step)
	t.machines(step)
	for _, arg := range step.Escapes {
		t.escapes(step.Site, arg, ask(step, argument(arg.Name), step.Arg(arg.Name)))
	}
	t.hostPaths(step)
	t.weakened(step)
	t.cleared(step)
	t.undone(step)
	t.rehearsed(step)
}

// factSettings records an override's text in what facts are gathered, by a play's keyword or by setup.
func (t *Trace) factSettings(step *plan.Step) {
	for _, reading := range slices.Concat(step.Keywords, step.Args) {
		read := func(other *plan.Step) *vars.Reading {
			return cmp.Or(other.KeywordReading(reading.Name), other.Arg(reading.Name))
		}
		if step.Plugin().Parameter(reading.Name).Meaning == catalogue.FactSetting && read(step) == reading {
			t.arrive(step.Site, reading.Value.AllMarks().Overrides(), arrival{
				sink: FactSetting, effect: Changes, subject: reading.Name, reading: reading, question: ask(step, &stepReader{name: "setting " + reading.Name, find: read}, reading),
			})
		}
	}
}

// escapes records a path of the control node that an override leads out of bounds.
func (t *Trace) escapes(site vars.Site, path *vars.Reading, q *question) {
	subject := path.Name
	if task := site.Task; task != nil && task.Module != "" && (subject == catalogue.FreeFormParameter || task.Args.Get(subject) != nil) {
		subject = task.Plugin().Name
	}
	t.arrive(site, path.Value.AllMarks().Overrides(), arrival{sink: ControllerPath, effect: Escapes, subject: subject, reading: path, question: q})
}

// hostPaths records a file that the control node sends, where a host has written its whole path.
func (t *Trace) hostPaths(step *plan.Step) {
	for _, arg := range step.Args {
		if meaning := meaningIn(step, arg.Name); meaning == catalogue.LocalFile || meaning == catalogue.LocalTemplate {
			t.hostPath(step.Site, arg, step.Plugin().Name)
		}
	}
}

func (t *Trace) hostPath(site vars.Site, reading *vars.Reading, subject string) {
	for _, one := range reading.Value.Alternatives() {
		if parts := one.TextParts(); len(parts) == 1 && parts[0].Hole && one.Missing() != nil && one.Missing().Reason().Cause == value.Fact {
			written := hostMarks(one.AllMarks()).Where(func(mark value.Mark) bool { return claimOf(reading, mark.Origin) == names.Written })
			t.arrive(site, written, arrival{sink: ControllerPath, effect: Escapes, subject: subject, reading: reading})
		}
	}
}
