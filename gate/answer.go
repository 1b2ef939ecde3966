package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// maxChain bounds the variables that are listed behind one value.
const maxChain = 40

// answer is an Answer whose hosts are not yet final.
type answer struct {
	Answer
	class *vars.Class
}

// answer is what one class receives. It is nil for an undefined name, unless something unread may define it,
// and for what Ansible sets itself, unless that was asked for by name.
func (e explainer) answer(variable plan.Variable, hosts *inventory.Inventory) *answer {
	reading := variable.Reading
	missing := reading.Value.Missing()
	if missing != nil && missing.Kind == value.Undefined && !reading.InDoubt() || len(e.Names) == 0 && reading.Winner.Level == 0 {
		return nil
	}
	given := &answer{Answer{Definition: e.definition(reading), Outranked: e.outranked(variable, hosts)}, variable.Class}
	given.Chain = e.chain(reading, 1, map[string]bool{reading.Name: true}, nil)
	return given
}

func (e explainer) definition(reading *vars.Reading) Definition {
	var definition Definition
	if reading.Winner != nil {
		definition = placed(reading.Winner.Definition)
	}
	if missing := reading.Value.Missing(); missing != nil && (missing.Kind != value.Undefined || !reading.InDoubt()) {
		definition.Unknown = whyUnknown(missing)
	} else if missing == nil && reading.Value.HangsOnSetOrder() {
		definition.Unknown = value.SetOrder.Words
	} else if missing == nil && reading.Doubt.Cause == value.NoKey {
		definition.Value, definition.AmongReadable = reading.Value.JSON(e.ShowSecrets), true
	} else if definition.Unknown = reading.Doubt.Words; !reading.InDoubt() {
		definition.Value = reading.Value.JSON(e.ShowSecrets)
	}
	definition.AnyOrder = definition.Value != nil && reading.Value.HoldsSet()
	if reading.Written != nil && reading.Written.Kind != value.Object && (len(reading.Reads) > 0 || definition.Unknown != "") {
		if written := e.plan.Resolver.Shown(reading.Name, reading.Written); written.Missing() == nil && !bytes.Equal(written.JSON(e.ShowSecrets), definition.Value) {
			definition.Template = written.JSON(e.ShowSecrets)
		}
	}
	return definition
}

func placed(definition value.Definition) Definition {
	place := source.PlaceOf(definition.Pos)
	return Definition{Level: int(definition.Level), LevelName: definition.Level.String(), File: place.File, Line: place.Line}
}

// outranked lists the definitions under the highest, as they are written.
func (e explainer) outranked(variable plan.Variable, hosts *inventory.Inventory) []Definition {
	outranked := []Definition{}
	var seen []vars.Binding
	for _, binding := range variable.Definitions {
		repeated := slices.ContainsFunc(seen, func(above vars.Binding) bool { return above.Value == binding.Value })
		if repeated || binding.Level == 0 && len(seen) > 0 {
			continue
		}
		if seen = append(seen, binding); len(seen) == 1 {
			continue
		}
		definition := placed(binding.Definition)
		written := e.plan.Resolver.Shown(binding.Name, binding.Value)
		// What a secret outranks is as likely to be one.
		if top := e.plan.Resolver.Shown(binding.Name, seen[0].Value); written.Kind != value.Map && written.Kind != value.List {
			written = written.With(top.Marks.Where(func(mark value.Mark) bool { return mark.Origin.Secret }))
		}
		if missing := written.Missing(); missing != nil {
			definition.Unknown = whyUnknown(missing)
		} else {
			definition.Value = written.JSON(e.ShowSecrets)
		}
		definition.Why = why(hosts, seen[len(seen)-2], binding)
		outranked = append(outranked, definition)
	}
	return outranked
}

func why(hosts *inventory.Inventory, upper, lower vars.Binding) string {
	switch {
	case upper.Maybe:
		return "wins if the one above does not apply"
	case upper.Level != lower.Level:
		return ""
	case upper.Level >= value.InventoryGroupVars && upper.Level <= value.PlaybookHostVarsFile:
		return hosts.Why(&upper.Definition, &lower.Definition)
	case upper.Owner != lower.Owner && upper.Level != value.CommandLineOption:
		return "the role " + upper.Owner + " is the task's own, or comes later"
	}
	return "the later or inner one wins"
}

// chain lists the variables behind a value, depth first and each once.
func (e explainer) chain(reading *vars.Reading, depth int, seen map[string]bool, links []Link) []Link {
	for _, read := range reading.Reads {
		switch {
		case len(links) >= maxChain:
		case !read.IsVariable():
			links = e.chain(read, depth, seen, links)
		case !seen[read.Name] && read.Value.Kind != value.Object && read.Name != "groups":
			seen[read.Name] = true
			links = e.chain(read, depth+1, seen, append(links, Link{Name: read.Name, Depth: depth, Definition: e.definition(read)}))
		}
	}
	return links
}

// mergeAnswers joins the classes that came to the same answer, the largest first.
func mergeAnswers(hosts *inventory.Inventory, answers []*answer) []Answer {
	type group struct {
		Answer
		classes []*vars.Class
	}
	var groups []*group
	byText := map[string]*group{}
	for _, one := range answers {
		// Encoding an Answer cannot fail: its raw parts come from the same encoder.
		text, _ := json.Marshal(one.Answer)
		if byText[string(text)] == nil {
			byText[string(text)] = &group{Answer: one.Answer}
			groups = append(groups, byText[string(text)])
		}
		byText[string(text)].classes = append(byText[string(text)].classes, one.class)
	}
	merged := make([]Answer, len(groups))
	for i, g := range groups {
		merged[i] = g.Answer
		merged[i].Hosts = hosts.Names(vars.HostsOf(g.classes))
	}
	slices.SortStableFunc(merged, func(a, b Answer) int { return cmp.Compare(len(b.Hosts), len(a.Hosts)) })
	return merged
}
