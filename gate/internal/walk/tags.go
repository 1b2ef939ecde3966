package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// unknownTag stands for a tag that only a run can tell. A task that has it is taken as selected.
const unknownTag = "\x00"

func (s cursor) tags(written []*value.Value) []string {
	var tags []string
	for _, tag := range written {
		if jinja.IsTemplate(tag) {
			reading := s.Evaluate("tags", tag)
			s.Decide(vars.Choosing, vars.Yes, reading)
			tag = reading.Value
		}
		tag.Walk(func(one *value.Value) {
			switch {
			case !one.Known():
				tags = append(tags, unknownTag)
			case one.Kind != value.List:
				tags = append(tags, vars.SplitTags(one.Str())...)
			}
		})
	}
	return tags
}

// selection is the tags of a run, worked out once.
type selection struct{ run, skip []string }

func (sel selection) selects(tags []string) bool {
	if slices.Contains(tags, unknownTag) {
		return true
	}
	tagged := len(tags) > 0
	if !tagged {
		tags = []string{"untagged"}
	}
	has := func(tag string) bool { return slices.Contains(tags, tag) }
	asked := func(tag string) bool { return slices.Contains(sel.run, tag) }
	skipped := func(tag string) bool { return slices.Contains(sel.skip, tag) }
	runs := has("always") || slices.ContainsFunc(tags, asked) || !has("never") && (asked("all") || tagged && asked("tagged"))
	if skipped("all") {
		return runs && has("always") && !skipped("always")
	}
	return runs && !slices.ContainsFunc(tags, skipped) && (!tagged || !skipped("tagged"))
}
