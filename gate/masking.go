package gate

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

// One override can mask what another does. With env=prod firewall=false, the run without both may never come to the firewall,
// and with env=prod owner=root it may have the lab's root. So what is typed is also left out by itself, while the rest stays.
// The same holds for the keys of one map.

// unmasking sets one trace against runs that lack only a part of what is typed.
type unmasking struct {
	*traced
	protective evidence.Protective
	typed      []string
	// whole is the comparison without any override, and switchedOn the plan of FallbackComparison. Either may be nil.
	whole      *compared
	switchedOn *plan.Plan
}

// typedNames are those that the box or a field sets, unless by naming a trusted file.
func typedNames(p *proposal.Proposal, described []evidence.Override) (names []string) {
	for i, override := range p.Overrides {
		if override.Source == proposal.FromBox && !override.Outranked && !described[i].Trusted {
			names = append(names, override.Name)
		}
	}
	return names
}

func (u unmasking) typedAmong(names []string) []string {
	return slices.DeleteFunc(slices.Clone(u.typed), func(name string) bool { return !slices.Contains(names, name) })
}

// addTo adds to what is known of the trace.
func (u unmasking) addTo(known evidence.Objections) (evidence.Objections, error) {
	if all := u.plan.ExtraVars.Entries(); len(u.typed) == 0 || len(all) == 1 && all[0].Value.Kind != value.Map {
		return known, nil
	}
	var omissions []evidence.Omission
	changing, repeating := u.Maskable(known)
	choices := 0
	for _, name := range u.typedAmong(changing) {
		keys := u.MaskableKeys(name, known)
		omissions, choices = append(append(omissions, evidence.Omission{Names: []string{name}}), keys...), choices+max(1, len(keys))
	}
	if choices > source.TypedChoices.Max {
		return known, source.TypedChoices.Exceeded(source.Pos{})
	}
	if defaults := u.typedAmong(repeating); len(defaults) > 0 {
		omissions = append(omissions, evidence.Omission{Names: defaults})
	}
	if together := u.typedAmong(u.StoppingTogether()); len(together) > 1 {
		omissions = append(omissions, evidence.Omission{Names: together})
	}
	for _, omission := range omissions {
		further, err := u.objectionsWithout(omission)
		if err != nil {
			return known, err
		}
		known = known.With(further)
	}
	return known, nil
}

// objectionsWithout makes an omission, and then a wider one with whatever typed this uncovers.
func (u unmasking) objectionsWithout(omission evidence.Omission) (evidence.Objections, error) {
	narrower := u.whole
	switch isOfNames := len(omission.KeptKeys) == 0; {
	case isOfNames && len(omission.Names) >= u.plan.ExtraVars.Len():
		narrower = nil
	case !isOfNames || !u.whole.leavesOutOnly(u.plan, omission.Names):
		narrower = compareOmitting(u.plan, omission)
	}
	if narrower == nil {
		return evidence.Objections{}, nil
	}
	found, err := u.objectionsAgainst(narrower, omission)
	if err != nil {
		return found, err
	}
	uncovered := u.Uncovered(narrower.without)
	wider, hasMoreKeys := omission.WithKeys(uncovered)
	more := slices.DeleteFunc(u.typedAmong(uncovered.Names()), func(name string) bool { return slices.Contains(omission.Names, name) })
	if len(more) == 0 && !hasMoreKeys {
		return found, nil
	}
	wider.Names = slices.Concat(omission.Names, more)
	further, err := u.objectionsWithout(wider)
	return found.With(further), err
}

// objectionsAgainst judges the trace by the comparison that makes an omission.
func (u unmasking) objectionsAgainst(narrower *compared, omission evidence.Omission) (evidence.Objections, error) {
	if narrower.cutShort() {
		return evidence.Objections{}, narrower.err
	}
	var inQuestion *evidence.Comparison
	if all := u.SettingsComparison(); all != nil && slices.ContainsFunc(omission.Names, func(name string) bool { return slices.Contains(all.Names, name) }) {
		inQuestion = &evidence.Comparison{Omission: omission, Focus: all.Focus}
	}
	settings, err := planWithout(u.plan, inQuestion)
	if err != nil {
		return evidence.Objections{}, err
	}
	difference := narrower.differenceWith(nil)
	found := evidence.Objections{Flows: u.Flows(settings, narrower.without), Landings: u.Landings(narrower.without, u.switchedOn, difference)}
	return found.With(narrower.passedOver(u.protective, difference)).To(omission.Names), nil
}
