package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// noteTags takes in the tags of a task that no host may reach.
func (s cursor) noteTags(written []*value.Value) {
	s.tags(slices.DeleteFunc(slices.Clone(written), jinja.IsTemplate))
}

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
				tags = append(tags, vars.UnknownTag)
			case one.Kind != value.List:
				tags = append(tags, vars.SplitTags(one.Str())...)
			}
		})
	}
	for _, tag := range tags {
		lazy.Put(&s.plan.Tags, tag, true)
	}
	return tags
}

// noteAddedTags reports a tag that the command asks for and no task has, where a callback plugin of the repo could give it to any.
func (w *walker) noteAddedTags() {
	folder := w.plan.CallbackFolder()
	if folder != "" && slices.ContainsFunc(w.run.RunTags(), func(tag string) bool { return !w.plan.Tags[tag] && !vars.IsSpecialTag(tag) }) {
		reason := value.NotModelled.Because("no task has a tag that the command asks for, and a callback plugin may give it to any")
		w.run.Gap(source.Pos{File: w.run.Workspace().File(folder)}, value.InPlugin, reason, true)
	}
}
