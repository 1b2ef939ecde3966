package gate

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

// One override can mask what another does. With env=prod firewall=false, the run without both may never come to the firewall,
// and with env=prod owner=root it may have the lab's root. So what is typed is also left out by itself, while the rest stays.

// unmasked adds to what is known of a trace. whole is its comparison without any override, and may be nil.
func (c *checking) unmasked(known evidence.Objections, t *traced, whole *compared, switchedOn *plan.Plan) (evidence.Objections, error) {
	if t.plan.ExtraVars.Len() < 2 {
		return known, nil
	}
	roles := t.Roles(known)
	groups, err := groupsToLeaveOut(c.proposal, roles)
	if err != nil {
		return known, err
	}
	for _, names := range groups {
		if !slices.ContainsFunc(roles.Masking, func(other string) bool { return !slices.Contains(names, other) }) {
			continue
		}
		further, err := c.objectionsWithout(names, t, whole, switchedOn)
		if err != nil {
			return known, err
		}
		known = known.With(further.To(names))
	}
	return known, nil
}

func (c *checking) objectionsWithout(names []string, t *traced, whole *compared, switchedOn *plan.Plan) (evidence.Objections, error) {
	narrower := whole
	if !whole.leavesOutOnly(t.plan, names) {
		narrower = compareWithoutOnly(t.plan, names, whole)
	}
	if narrower == nil {
		return evidence.Objections{}, nil
	} else if narrower.cutShort() {
		return evidence.Objections{}, narrower.err
	}
	inQuestion := t.SettingsComparison()
	if inQuestion != nil {
		inQuestion.Without = names
	}
	settings, err := planWithout(t.plan, inQuestion)
	if err != nil {
		return evidence.Objections{}, err
	}
	difference := narrower.differenceWith(nil)
	found := evidence.Objections{Flows: t.Flows(settings, narrower.without), Landings: t.Landings(narrower.without, switchedOn, difference)}
	return found.With(narrower.passedOver(c.protective, difference)), nil
}

// groupsToLeaveOut has each typed override that may be masked. Those of one file go together, since nobody typed them.
func groupsToLeaveOut(p *proposal.Proposal, roles evidence.Roles) (groups [][]string, err error) {
	var typed, switches []string
	byFile := map[string][]string{}
	for _, override := range p.Overrides {
		if name, file := override.Name, override.Pos.FileName(); override.Source == proposal.FromBox && slices.Contains(roles.Differing, name) {
			if typed, byFile[file] = append(typed, name), append(byFile[file], name); slices.Contains(roles.Switches, name) {
				switches = append(switches, name)
			}
		}
	}
	add := func(names []string) {
		isMaskable := func(name string) bool { return slices.Contains(roles.Maskable, name) }
		if slices.ContainsFunc(names, isMaskable) && !slices.ContainsFunc(groups, func(known []string) bool { return slices.Equal(known, names) }) {
			groups = append(groups, names)
		}
	}
	for _, override := range p.Overrides {
		switch file := override.Pos.FileName(); {
		case !slices.Contains(byFile[file], override.Name):
		case file == "":
			add([]string{override.Name})
		default:
			add(byFile[file])
		}
	}
	if len(groups) > source.TypedChoices.Max {
		return nil, source.TypedChoices.Exceeded(source.Pos{})
	}
	// Either of two may be enough to stop some work, as in "a and b".
	add(switches)
	add(typed)
	return groups, nil
}
