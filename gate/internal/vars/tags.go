package vars

import (
	"slices"
	"strings"
)

// SplitTags takes lists of tags apart at their commas.
func SplitTags(lists ...string) []string {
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
	return SplitTags(slices.Concat(r.Settings().RunTags, r.Command.Values("--tags"))...)
}

// SkipTags are the tags that they leave out.
func (r *Resolver) SkipTags() []string {
	tags := SplitTags(slices.Concat(r.Settings().SkipTags, r.Command.Values("--skip-tags"))...)
	return slices.DeleteFunc(tags, func(tag string) bool { return slices.Contains(r.unskipped, tag) })
}

// WithoutSkipping returns the resolver of the same run, had it not skipped some tags.
func (r *Resolver) WithoutSkipping(tags []string) *Resolver {
	other := *r
	other.unskipped = slices.Concat(r.unskipped, tags)
	return &other
}

// EffectiveTags are RunTags, or else all.
func (r *Resolver) EffectiveTags() []string {
	if tags := r.RunTags(); len(tags) > 0 {
		return tags
	}
	return []string{"all"}
}

// IsSpecialTag is true of those that select tasks which do not have them.
func IsSpecialTag(tag string) bool {
	return slices.Contains([]string{"", "all", "always", "never", "tagged", "untagged"}, tag)
}

// UnknownTag stands for a tag that only a run can tell. A task that has it is taken as selected.
const UnknownTag = "\x00"

// TagSelection is the tags that a run asks for, and those that it skips.
type TagSelection struct{ Run, Skip []string }

// Selects reports whether a task with the tags runs.
func (sel TagSelection) Selects(tags []string) bool {
	if slices.Contains(tags, UnknownTag) {
		return true
	}
	tagged := len(tags) > 0
	if !tagged {
		tags = []string{"untagged"}
	}
	has := func(tag string) bool { return slices.Contains(tags, tag) }
	asked := func(tag string) bool { return slices.Contains(sel.Run, tag) }
	skipped := func(tag string) bool { return slices.Contains(sel.Skip, tag) }
	runs := has("always") || slices.ContainsFunc(tags, asked) || !has("never") && (asked("all") || tagged && asked("tagged"))
	if skipped("all") {
		return runs && has("always") && !skipped("always")
	}
	return runs && !slices.ContainsFunc(tags, skipped) && (!tagged || !skipped("tagged"))
}
