package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// unsettledIn has the overrides that went into a part of v which was not worked out. No comparison shows what they change there.
func unsettledIn(v *value.Value) value.Marks {
	return v.AllMarks().Where(func(mark value.Mark) bool { return mark.Unsettled != 0 })
}

// mayChange returns those of hosts for which an unsettled override is not what the repo has.
func (t *Trace) mayChange(unsettled value.Marks, hosts *inventory.HostSet) *inventory.HostSet {
	var differing []*inventory.HostSet
	for _, mark := range unsettled {
		differing = append(differing, hosts.Without(t.standings().at(mark.Origin).unchanged))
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
