package evidence

import (
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Omission is what a comparison leaves out of the overrides.
type Omission struct {
	Names []string
	// KeptKeys has what stays of each of those that is a map and loses only some keys. See vars.Options.
	KeptKeys map[string]*value.Value
}

// WithKeys also leaves out the kept keys that hold any of the marks. It is false if there is none.
func (o Omission) WithKeys(marks value.Marks) (wider Omission, found bool) {
	wider = Omission{o.Names, maps.Clone(o.KeptKeys)}
	for name, kept := range o.KeptKeys {
		wider.KeptKeys[name] = withoutLeaves(kept, func(leaf *value.Value) bool {
			holds := holdsAny(leaf, marks)
			found = found || holds
			return holds
		})
	}
	return wider, found
}

// MaskableKeys is Maskable for the keys of one override that is a map. Each omission also gives back the keys that the map drops.
func (t *Trace) MaskableKeys(name string, known Objections) (all []Omission) {
	outcome := t.Outcomes()[name]
	if outcome.value.Kind != value.Map {
		return nil
	}
	keeping := func(kept *value.Value) Omission { return Omission{[]string{name}, map[string]*value.Value{name: kept}} }
	changed := slices.DeleteFunc(leavesOf(outcome.value), func(leaf *value.Value) bool {
		return !slices.ContainsFunc(leaf.Marks.From(value.FromOverride), func(mark value.Mark) bool { return t.differsAnywhere(mark.Origin) })
	})
	dropsKeys := slices.ContainsFunc(outcome.Replaced, func(was *Replaced) bool { return len(droppedKeys(was.Value.Forced(), outcome.value, "")) > 0 })
	if len(changed) == 0 || len(changed) == 1 && !dropsKeys {
		return nil
	}
	if dropsKeys {
		all = append(all, keeping(outcome.value))
	}
	atStake := t.choosingOrWithholding().Union(t.coinciding(known))
	for _, leaf := range changed {
		if holdsAny(leaf, atStake) {
			all = append(all, keeping(withoutLeaves(outcome.value, func(other *value.Value) bool { return other == leaf })))
		}
	}
	return all
}

// coinciding has the parts of overrides whose text may be at some place just what the run without them has there.
func (t *Trace) coinciding(known Objections) (marks value.Marks) {
	for _, one := range known.Landings {
		if isUnchangedAndTelling(one) {
			marks = marks.Union(one.coinciding)
		}
	}
	unchanged := foundUnchanged(Objections{Flows: known.Flows})
	for _, one := range t.arrivals {
		if one.question != nil && slices.Contains(unchanged, one.mark.Origin.Name) {
			marks = marks.Union(value.Marks{one.mark})
		}
	}
	return marks
}

// leavesOf has the values under a map, at any depth, that are no maps.
func leavesOf(v *value.Value) (leaves []*value.Value) {
	if v.Kind != value.Map {
		return []*value.Value{v}
	}
	for _, entry := range v.Entries() {
		leaves = append(leaves, leavesOf(entry.Value)...)
	}
	return leaves
}

func withoutLeaves(v *value.Value, isLeftOut func(*value.Value) bool) *value.Value {
	rest := *v
	rest.Map = value.NewMapping(v.Map.Len())
	for _, entry := range v.Entries() {
		if entry.Value.Kind == value.Map {
			rest.Map.Set(entry.Key, withoutLeaves(entry.Value, isLeftOut))
		} else if !isLeftOut(entry.Value) {
			rest.Map.Set(entry.Key, entry.Value)
		}
	}
	return &rest
}

func holdsAny(v *value.Value, marks value.Marks) bool {
	return slices.ContainsFunc(v.AllMarks(), func(own value.Mark) bool {
		return slices.ContainsFunc(marks, func(mark value.Mark) bool { return mark.Origin == own.Origin })
	})
}
