package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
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

// noteUnsettled says whether the overrides were only set against what a task found.
func (c *Circumstances) noteUnsettled(unsettled value.Marks) {
	c.Note(!slices.ContainsFunc(unsettled, func(mark value.Mark) bool { return mark.Unsettled != value.Result }), "compared-with-result")
}

func namedAs(name string, marks value.Marks) value.Marks {
	return marks.Where(func(mark value.Mark) bool { return mark.Origin.Name == name })
}
