package evidence

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Roles names the overrides that differ from the repo's values, by the part that they play in a run.
type Roles struct {
	Differing, Switches []string
	// Masking may decide what another is set against. Maskable have passed for how the run without any override goes.
	Masking, Maskable []string
}

// Roles is given the evidence so far.
func (t *Trace) Roles(known Objections) (roles Roles) {
	for _, mark := range value.NewMap(t.plan.ExtraVars).AllMarks().From(value.FromOverride) {
		if origin := mark.Origin; (origin.Scalar != nil || origin.Path == "") && t.differs(origin, nil) {
			if roles.Differing = append(roles.Differing, origin.Name); isScalarSwitch(mark) {
				roles.Switches = append(roles.Switches, origin.Name)
			}
		}
	}
	choosing := t.choosingInWork()
	differing := func(names ...[]string) []string {
		return slices.DeleteFunc(sortedSet(slices.Concat(names...)), func(name string) bool { return !slices.Contains(roles.Differing, name) })
	}
	roles.Masking = differing(choosing, t.deciders())
	roles.Maskable = differing(choosing, t.withholding().overrideNames(), foundUnchanged(known))
	return roles
}

// choosingInWork names the overrides that pick a part of what some task asks of a host.
func (t *Trace) choosingInWork() []string {
	var choices value.Marks
	for step := range t.plan.Described() {
		if !step.Plugin().Is(catalogue.Bookkeeping) {
			for _, reading := range slices.Concat(step.Readings(), step.Omitted) {
				choices = choices.Union(overridesIn(reading.Value).Where(isChoice))
			}
		}
	}
	return choices.Names()
}

// deciders names those that decide what runs, or what another one replaces.
func (t *Trace) deciders() []string {
	var marks value.Marks
	for _, made := range t.plan.Decisions {
		marks = marks.Union(made.Guard.Marks.From(value.FromOverride))
	}
	for _, play := range t.plan.Plays {
		marks = marks.Union(overridesIn(play.Pattern.Value))
	}
	for _, replacement := range t.plan.Replacements {
		marks = marks.Union(overridesIn(cmp.Or(replacement.Beside, replacement.Was).Value))
	}
	return marks.Names()
}

func foundUnchanged(known Objections) (names []string) {
	for _, flow := range known.Flows {
		if flow.From == "override" && slices.Contains(flow.List, "unchanged") {
			names = append(names, flow.Name)
		}
	}
	for _, one := range known.Landings {
		if !one.Changes {
			names = append(names, one.Name)
		}
	}
	return names
}
