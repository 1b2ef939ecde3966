package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

func isScalarSwitch(mark value.Mark) bool {
	return mark.Origin.Scalar != nil && isSwitch(value.Marks{mark})
}

// addLoss blames those of the switches that differ from the repo's own values.
func (l *landings) addLoss(at spot, effect landing.Effect, switches value.Marks, hosts *inventory.HostSet) {
	like := at.like
	like.Via, like.Changes, like.Effects = "choice", true, []landing.Effect{effect}
	switches = switches.Where(func(mark value.Mark) bool { return l.differs(mark.Origin, hosts) })
	// Text may count otherwise than a boolean does, so it is blamed where nothing else is.
	if turned := switches.Where(func(mark value.Mark) bool { return !l.repeatsAsText(mark.Origin.Name) }); len(turned) > 0 {
		switches = turned
	}
	for _, mark := range switches {
		l.add(at, mark.Origin, like, hosts)
	}
}

// repeatsAsText is true of a word such as "true" in the place of the repo's own true, which is how a form gives its defaults.
func (t *Trace) repeatsAsText(name string) bool {
	outcome := t.Outcomes()[name]
	if outcome == nil || outcome.value.Kind != value.String || len(outcome.undefinedFor) > 0 || !landing.IsSwitch(outcome.value.Text) {
		return false
	}
	return !slices.ContainsFunc(outcome.Replaced, func(was *Replaced) bool {
		return was.Value.Kind != value.Bool || vars.FlagOf(was.Value) != vars.FlagOf(outcome.value)
	})
}

// differs reports whether a part of an override is not what the repo has, for one of the hosts.
func (t *Trace) differs(origin *value.Origin, hosts *inventory.HostSet) bool {
	if own := t.standings().at(origin); own.same != nil || own.differing != nil {
		return hosts == nil || hosts.Without(own.unchanged) != nil
	}
	// A map has no standing of its own.
	outcome := t.Outcomes()[origin.Name]
	return outcome == nil || len(outcome.undefinedFor) > 0 || slices.ContainsFunc(outcome.Replaced, func(was *Replaced) bool {
		return plan.Hash(was.Value) != plan.Hash(outcome.value)
	})
}
