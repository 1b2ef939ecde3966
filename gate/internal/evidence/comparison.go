package evidence

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Comparison asks for the plan of the same run without some overrides. That plan must go on where the run would fail without them.
type Comparison struct {
	Omission
	Focus plan.Focus
}

// stepReader finds one reading of a step, in this plan or another. Two with the same name and pos find the same.
type stepReader struct {
	name string
	pos  source.Pos
	// find returns nil if the step has no such reading.
	find func(*plan.Step) *vars.Reading
}

func argument(name string) *stepReader {
	return &stepReader{name: "argument " + name, find: func(step *plan.Step) *vars.Reading { return step.Arg(name) }}
}

func keyword(name string) *stepReader {
	return &stepReader{name: "keyword " + name, find: func(step *plan.Step) *vars.Reading { return step.KeywordReading(name) }}
}

// question asks what another plan has at a place. Exactly one of read, setting and targets is set.
type question struct {
	place  plan.Place
	actual *value.Value
	// step is the one that has that value, where read is set.
	step    *plan.Step
	read    *stepReader
	setting *plan.Setting
	targets *plan.Play
}

func ask(step *plan.Step, read *stepReader, actual *vars.Reading) *question {
	return &question{place: plan.PlaceOf(step.Site), step: step, read: read, actual: actual.Value}
}

// SettingsComparison is the plan that tells which arrivals change anything. It is nil if none is in question.
func (t *Trace) SettingsComparison() *Comparison {
	var without []string
	places, settings := map[plan.Place]bool{}, map[plan.Place][]plan.Setting{}
	for _, l := range t.arrivals {
		q := l.question
		if q == nil {
			continue
		}
		if name := l.mark.Origin.Name; !slices.Contains(without, name) {
			without = append(without, name)
		}
		if places[q.place] = places[q.place] || q.read != nil; q.setting != nil && !slices.Contains(settings[q.place], *q.setting) {
			settings[q.place] = append(settings[q.place], *q.setting)
		}
	}
	if without == nil {
		return nil
	}
	return &Comparison{Omission{Names: without}, plan.Focus{Settings: settings, Tasks: func(site vars.Site) bool { return places[plan.PlaceOf(site)] }}}
}

// compared returns the arrivals, each for the hosts where it changes something, or else noted as unchanged.
func (t *Trace) compared(without *plan.Plan) []*arrival {
	other, arrivals := index(without), slices.Clone(t.arrivals)
	for i, l := range arrivals {
		if l.question != nil {
			arrivals[i] = new(*l)
			hosts := cmp.Or(l.hosts, l.site.Hosts())
			changed := other.changed(l.question, hosts)
			if changed == nil && l.guard != nil {
				changed = t.runsMoreSurely(l, other.steps[l.question.place])
			}
			if unsettled := namedAs(l.mark.Origin.Name, unsettledIn(l.reading.Value)); changed == nil && len(unsettled) > 0 {
				changed = t.mayChange(unsettled, hosts)
				arrivals[i].noteUnsettled(unsettled, l.reading.Value)
			}
			if arrivals[i].Note(changed == nil, "unchanged"); l.question.targets == nil {
				arrivals[i].hosts = changed
			}
		}
	}
	return arrivals
}

// runsMoreSurely returns the hosts for which the other plan leaves a step's condition open, and an override settles it or turns a switch in it.
func (t *Trace) runsMoreSurely(l *arrival, earlier []*plan.Step) *inventory.HostSet {
	if l.guard.Kind != vars.Testing || l.guard.Truth != vars.Yes && len(namedAs(l.mark.Origin.Name, t.turnedIn(l.guard))) == 0 {
		return nil
	}
	hosts := l.site.Hosts()
	for _, was := range earlier {
		if !isOpenAt(was, l.guard) || isLeftOpen(was.Site, l.guard) {
			hosts = hosts.Without(was.Hosts())
		}
	}
	return hosts
}

// alike is true where Ansible would act the same on both, as on the port 22 and the port "22".
// An override's text in a hole could be anything.
func alike(was, now *value.Value) bool {
	return slices.EqualFunc(was.Alternatives(), now.Alternatives(), func(a, b *value.Value) bool {
		if a.Missing() == nil && b.Missing() == nil {
			return a.Str() == b.Str()
		}
		return value.Same(a, b) && !slices.ContainsFunc(b.TextParts(), func(part value.Part) bool {
			return part.Hole && len(part.Marks.Overrides()) > 0
		})
	})
}
