package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// unknownTag stands for a tag that only a run can tell. A task that has it is taken as selected.
const unknownTag = "\x00"

func (s *Scope) tags(written []*value.Value) []string {
	var tags []string
	for _, tag := range written {
		if isTemplate(tag) {
			reading := s.Evaluate("tags", tag)
			s.decide(Choosing, Yes, reading)
			tag = reading.Value
		}
		tag.Walk(func(one *value.Value) {
			switch {
			case !one.Known():
				tags = append(tags, unknownTag)
			case one.Kind != value.List:
				tags = append(tags, splitTags(one.Str())...)
			}
		})
	}
	return tags
}

func splitTags(lists ...string) []string {
	var tags []string
	for _, list := range lists {
		for tag := range strings.SplitSeq(list, ",") {
			tags = append(tags, strings.TrimSpace(tag))
		}
	}
	return tags
}

// RunTags are the tags that the command and the settings ask for.
func (r *Resolver) RunTags() []string {
	return splitTags(slices.Concat(r.settings().RunTags, r.Command.Values("--tags"))...)
}

// SkipTags are the tags that they leave out.
func (r *Resolver) SkipTags() []string {
	return splitTags(slices.Concat(r.settings().SkipTags, r.Command.Values("--skip-tags"))...)
}

func (r *Resolver) runTags() []string {
	if tags := r.RunTags(); len(tags) > 0 {
		return tags
	}
	return []string{"all"}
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
