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
	changing, repeating := t.Maskable(known)
	groups := typedGroups(c.proposal, changing)
	if len(groups) > source.TypedChoices.Max {
		return known, source.TypedChoices.Exceeded(source.Pos{})
	}
	if defaults := slices.Concat(typedGroups(c.proposal, repeating)...); len(defaults) > 0 {
		groups = append(groups, defaults)
	}
	for _, names := range groups {
		further, err := c.objectionsWithout(names, t, whole, switchedOn)
		if err != nil {
			return known, err
		}
		known = known.With(further)
	}
	return known, nil
}

// objectionsWithout leaves out some overrides, and then with them each typed one that this uncovers.
func (c *checking) objectionsWithout(names []string, t *traced, whole *compared, switchedOn *plan.Plan) (evidence.Objections, error) {
	if len(names) >= t.plan.ExtraVars.Len() {
		return evidence.Objections{}, nil
	}
	narrower := whole
	if !whole.leavesOutOnly(t.plan, names) {
		narrower = compareWithoutOnly(t.plan, names, nil)
	}
	if narrower == nil {
		return evidence.Objections{}, nil
	}
	found, err := c.objectionsAgainst(narrower, names, t, switchedOn)
	if err != nil {
		return found, err
	}
	more := slices.Concat(typedGroups(c.proposal, t.Uncovered(narrower.without))...)
	if more = slices.DeleteFunc(more, func(name string) bool { return slices.Contains(names, name) }); len(more) == 0 {
		return found, nil
	}
	further, err := c.objectionsWithout(slices.Concat(names, more), t, whole, switchedOn)
	return found.With(further), err
}

// objectionsAgainst judges a trace by a comparison that leaves out names.
func (c *checking) objectionsAgainst(narrower *compared, names []string, t *traced, switchedOn *plan.Plan) (evidence.Objections, error) {
	if narrower.cutShort() {
		return evidence.Objections{}, narrower.err
	}
	var inQuestion *evidence.Comparison
	if all := t.SettingsComparison(); all != nil && slices.ContainsFunc(names, func(name string) bool { return slices.Contains(all.Without, name) }) {
		inQuestion = &evidence.Comparison{Without: names, Focus: all.Focus}
	}
	settings, err := planWithout(t.plan, inQuestion)
	if err != nil {
		return evidence.Objections{}, err
	}
	difference := narrower.differenceWith(nil)
	found := evidence.Objections{Flows: t.Flows(settings, narrower.without), Landings: t.Landings(narrower.without, switchedOn, difference)}
	return found.With(narrower.passedOver(c.protective, difference)).To(names), nil
}

// typedGroups has each of the names that the box or a field sets. Those of one file go together, since nobody typed them.
func typedGroups(p *proposal.Proposal, names []string) (groups [][]string) {
	byFile := map[string]int{}
	for _, override := range p.Overrides {
		if override.Source != proposal.FromBox || override.Outranked || !slices.Contains(names, override.Name) {
			continue
		}
		file := override.Pos.FileName()
		if at, known := byFile[file]; known && file != "" {
			groups[at] = append(groups[at], override.Name)
		} else {
			byFile[file], groups = len(groups), append(groups, []string{override.Name})
		}
	}
	return groups
}
