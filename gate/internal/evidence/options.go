package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	nearby "github.com/vargate/vargate/gate/internal/spelling"
	"github.com/vargate/vargate/gate/internal/vars"
)

// OptionField is a field of a form that fills limit, tags or skip-tags.
type OptionField struct {
	Name string `json:"name"`
	// Items are its tags, or the terms of its limit.
	Items     []string `json:"items"`
	NamesFile bool     `json:"names_file"`
	// Plain says that it holds only names and wildcards.
	Plain bool `json:"plain"`
	// Adds has the first task that the command alone does not select, if there is one.
	Adds []source.Step `json:"adds"`
	// Misfit and Vetted are as for an override, by option_fields of .vargate.yml.
	Misfit string `json:"misfit"`
	Vetted bool   `json:"vetted"`
}

// Unmatched is a name in --limit, --tags or --skip-tags that matches nothing.
type Unmatched struct {
	Option  string `json:"option"`
	Name    string `json:"name"`
	Nearest string `json:"nearest"`
}

// Outranked is an option that a variable beats. Its Place is that of the first such variable.
type Outranked struct {
	source.Place
	// Option is as it was given: its long name, or the variable of the environment.
	Option   string `json:"option"`
	Variable string `json:"variable"`
	Hosts    int    `json:"hosts"`
}

// OptionFieldsOf describes the fields that narrow a plan's command.
func OptionFieldsOf(p *plan.Plan) (fields []OptionField) {
	for _, field := range p.Resolver.Command.Fields {
		described := OptionField{Name: field.Name, Items: secret.RedactEach(field.Items), NamesFile: field.NamesFile(), Plain: field.IsPlain()}
		if field.Name == "tags" {
			described.Adds = addedByTags(p)
		}
		fields = append(fields, described)
	}
	return fields
}

func addedByTags(p *plan.Plan) []source.Step {
	own := vars.TagSelection{Run: vars.SplitTags(slices.Concat(p.Resolver.Settings().RunTags, p.Resolver.Command.OwnTags)...)}
	if len(own.Run) == 0 {
		own.Run = []string{"all"}
	}
	for _, step := range p.Steps {
		// A tag that only a run can tell is no reason to think that the command selects the task.
		tags := slices.DeleteFunc(slices.Clone(step.Tags), func(tag string) bool { return tag == vars.UnknownTag })
		if !step.Frame.InHandler && !own.Selects(tags) {
			return []source.Step{{Place: source.PlaceOf(step.Task.Pos), Note: quoteTask(step.Task)}}
		}
	}
	return nil
}

// UnmatchedOf leaves out what a part of the run that was not read may match.
func UnmatchedOf(p *plan.Plan) (all []Unmatched) {
	add := func(option, name string, known []string) {
		if len(all) < source.ShownVariables.Max {
			all = append(all, Unmatched{option, secret.Redact(name), nearby.Nearest(name, known)})
		}
	}
	if _, dynamic := p.Inventory.StandIn(); !dynamic && !p.Resolver.Command.Field("limit").NamesFile() {
		for _, term := range inventory.Terms(p.Resolver.Command.Value("--limit")) {
			if term[0] != '@' && !p.Inventory.Knows(term) {
				add("--limit", strings.TrimLeft(term, "&!"), p.Inventory.KnownNames())
			}
		}
	}
	if mayGainTags(p) {
		return all
	}
	for _, option := range [...][2]string{{"--tags", "ansible_run_tags"}, {"--skip-tags", "ansible_skip_tags"}} {
		// A play that reads the list may give any tag a meaning.
		for _, tag := range givenTags(p, option[0]) {
			if !p.Tags[tag] && !vars.IsSpecialTag(tag) && !p.References.IsRead(option[1]) {
				add(option[0], tag, slices.Sorted(maps.Keys(p.Tags)))
			}
		}
	}
	return all
}

// mayGainTags reports whether a run can have tags that the plan lacks. A callback plugin of the repo may add them to any task.
func mayGainTags(p *plan.Plan) bool {
	return p.Tags[vars.UnknownTag] || slices.ContainsFunc(p.Gaps, func(gap value.Gap) bool { return gap.HidesTasks }) || p.CallbackFolder() != ""
}

// givenTags are those of the command and its environment. What ansible.cfg sets was reviewed.
func givenTags(p *plan.Plan, option string) (tags []string) {
	for _, given := range p.Resolver.Command.Given(option) {
		tags = append(tags, vars.SplitTags(given.Value)...)
	}
	return sortedSet(tags)
}

// OutrankedOf has one entry for each option. A variable that gives the same value, or may, does not count.
func OutrankedOf(p *plan.Plan) (all []Outranked) {
	classes := map[string][]*vars.Class{}
	for _, one := range p.Outranked {
		option, written := cmp.Or(one.Option.Variable, one.Option.Name), one.Variable.Written
		if jinja.IsTemplate(written) || !written.Known() || written.Str() == one.Option.Value {
			continue
		}
		if classes[option] = append(classes[option], one.Class); len(classes[option]) == 1 {
			all = append(all, Outranked{Place: source.PlaceOf(one.Variable.Pos), Option: option, Variable: one.Variable.Name})
		}
	}
	for i := range all {
		all[i].Hosts = vars.HostsOf(classes[all[i].Option]).Len()
	}
	return all
}
