package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// unsettledIn has the overrides that went into a part of v which was not worked out. No comparison shows what they change there.
func unsettledIn(v *value.Value) value.Marks {
	return v.AllMarks().Where(func(mark value.Mark) bool { return mark.Unsettled != 0 })
}

// unsettledAt has the overrides of which no comparison shows what they do to a decision.
func unsettledAt(guard *vars.Guard) value.Marks {
	v := guard.Reading.Value
	if guard.Kind == vars.Testing {
		return unsettledIn(v).Union(value.UnsettledWithin(v.Alternatives()...))
	}
	return unsettledIn(v)
}

// turnedIn has the switches in an open condition that are the other way round than the repo has them.
// Such a condition may hang on the same facts as before, and yet hold for other hosts.
func (t *Trace) turnedIn(guard *vars.Guard) value.Marks {
	if guard.Kind != vars.Testing || guard.Truth != vars.Maybe {
		return nil
	}
	if guard.Reading.Value.Cause == value.Result || len(guard.Marks.From(value.FromResult)) > 0 {
		// A task's result shows every switch that led to the task.
		return nil
	}
	return guard.Marks.From(value.FromOverride).Where(func(mark value.Mark) bool {
		if !isScalarSwitch(mark) {
			return false
		}
		was, isOn := t.standings().at(mark.Origin).was, vars.FlagOf(mark.Origin.Scalar) == vars.Yes || mark.Tested && mark.Origin.Scalar.Truthy()
		return isOn && was.off || !isOn && was.on
	})
}

// mayChange returns those of hosts for which an unsettled override is not what the repo has.
func (t *Trace) mayChange(unsettled value.Marks, hosts *inventory.HostSet) *inventory.HostSet {
	var differing []*inventory.HostSet
	for _, mark := range unsettled {
		if t.differs(mark.Origin, hosts) {
			differing = append(differing, hosts.Without(t.standings().at(mark.Origin).unchanged))
		}
	}
	return inventory.Union(differing...)
}

// noteUnsettled says whether the overrides that are unsettled in v were only set against what a task found.
// A version is taken to be so wherever v holds such a finding, as it does with the installed packages.
func (c *Circumstances) noteUnsettled(unsettled value.Marks, v *value.Value) {
	holdsFinding := v.HasMark(func(mark value.Mark) bool {
		return mark.Origin.Kind == value.FromResult || mark.Origin.Kind == value.FromFact && names.FactClass(mark.Origin.Name) == ""
	})
	c.Note(!slices.ContainsFunc(unsettled, func(mark value.Mark) bool {
		return mark.Unsettled != value.Result && (!holdsFinding || !namesVersion(mark.Origin.Name+" "+mark.Origin.Path))
	}), "compared-with-result")
}

func namedAs(name string, marks value.Marks) value.Marks {
	return marks.Where(func(mark value.Mark) bool { return mark.Origin.Name == name })
}

// inUnsettled blames an override that has a say in which lines or turns protective work has, beside something that only a run can tell.
// Both plans then show the same possibilities, so no comparison finds the loss.
func (l *landings) inUnsettled(step *plan.Step) {
	blame := func(reading *vars.Reading, like Landing, mayLose func() bool) {
		unsettled := unsettledIn(reading.Value).Where(func(mark value.Mark) bool { return mark.Unsettled != value.Result })
		if like.Protective = len(unsettled) > 0 && l.protects(step) && mayLose(); like.Protective {
			l.addLoss(spot{site: step.Site, reading: reading, like: like}, landing.DropsPart, unsettled, step.Hosts())
		}
	}
	eachRuleText(step, func(reading *vars.Reading, like Landing) {
		blame(reading, like, func() bool {
			possible, sure := acrossVersions(versionsOf(reading.Value, nil))
			return len(possible) > len(sure)
		})
	})
	for _, guard := range step.Guards {
		if guard.Kind == vars.Looping && guard.Truth == vars.Maybe {
			blame(guard.Reading, Landing{LandingKind: LandingKind{Meaning: Condition}, Subject: quoteTask(step.Task)}, func() bool { return true })
		}
	}
}
