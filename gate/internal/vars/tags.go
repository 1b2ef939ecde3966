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
	return SplitTags(slices.Concat(r.Settings().SkipTags, r.Command.Values("--skip-tags"))...)
}

// EffectiveTags are RunTags, or else all.
func (r *Resolver) EffectiveTags() []string {
	if tags := r.RunTags(); len(tags) > 0 {
		return tags
	}
	return []string{"all"}
}
