package gate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// maxChain bounds the variables that are listed behind one value.
const maxChain = 40

// answer is an Answer whose hosts are not yet final.
type answer struct {
	Answer
	class *resolve.Class
}

// record keeps what one class receives. An undefined name is left out, unless something unread may define it.
func (e *explainer) record(s *resolve.Scope, reading *resolve.Reading) {
	if missing := reading.Value.Missing(); missing != nil && missing.Kind == value.Undefined && reading.Doubt == "" {
		return
	}
	given := &answer{Answer{Definition: e.definition(s, reading), Outranked: e.outranked(s, reading.Name)}, s.Class()}
	given.Chain = e.chain(s, reading, 1, map[string]bool{reading.Name: true}, nil)
	e.answers[reading.Name] = append(e.answers[reading.Name], given)
}

func (e *explainer) definition(s *resolve.Scope, reading *resolve.Reading) Definition {
	var definition Definition
	if reading.Winner != nil {
		definition = placed(reading.Winner.Definition)
	}
	if missing := reading.Value.Missing(); missing != nil && (missing.Kind != value.Undefined || reading.Doubt == "") {
		definition.Unknown = whyUnknown(missing)
	} else if definition.Unknown = reading.Doubt; reading.Doubt == "" {
		definition.Value = reading.Value.JSON(e.ShowSecrets)
	}
	if reading.Written != nil && reading.Written.Kind != value.Object && (len(reading.Reads) > 0 || definition.Unknown != "") {
		if written := s.Shown(reading.Name, reading.Written); written.Missing() == nil && !bytes.Equal(written.JSON(e.ShowSecrets), definition.Value) {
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
func (e *explainer) outranked(s *resolve.Scope, name string) []Definition {
	outranked := []Definition{}
	var seen []resolve.Binding
	for binding := range s.Bindings(name) {
		repeated := slices.ContainsFunc(seen, func(above resolve.Binding) bool { return above.Value == binding.Value })
		if repeated || binding.Level == 0 && len(seen) > 0 {
			continue
		}
		if seen = append(seen, binding); len(seen) == 1 {
			continue
		}
		definition := placed(binding.Definition)
		written := s.Shown(name, binding.Value)
		// What a secret outranks is as likely to be one.
		if top := s.Shown(name, seen[0].Value); written.Kind != value.Map && written.Kind != value.List {
			written = written.With(top.Marks.Where(func(mark value.Mark) bool { return mark.Origin.Secret }))
		}
		if missing := written.Missing(); missing != nil {
			definition.Unknown = whyUnknown(missing)
		} else {
			definition.Value = written.JSON(e.ShowSecrets)
		}
		definition.Why = why(s.Run.Hosts(), seen[len(seen)-2], binding)
		outranked = append(outranked, definition)
	}
	return outranked
}

func why(hosts *inventory.Inventory, upper, lower resolve.Binding) string {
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
func (e *explainer) chain(s *resolve.Scope, reading *resolve.Reading, depth int, seen map[string]bool, links []Link) []Link {
	for _, read := range reading.Reads {
		switch {
		case len(links) >= maxChain:
		case !read.IsVariable():
			links = e.chain(s, read, depth, seen, links)
		case !seen[read.Name] && read.Value.Kind != value.Object && read.Name != "groups":
			seen[read.Name] = true
			links = e.chain(s, read, depth+1, seen, append(links, Link{Name: read.Name, Depth: depth, Definition: e.definition(s, read)}))
		}
	}
	return links
}

// mergeAnswers joins the classes that came to the same answer, the largest first.
func mergeAnswers(hosts *inventory.Inventory, answers []*answer) []Answer {
	type group struct {
		Answer
		classes []*resolve.Class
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
		merged[i].Hosts = hostNames(hosts, resolve.HostsOf(g.classes))
	}
	slices.SortStableFunc(merged, func(a, b Answer) int { return cmp.Compare(len(b.Hosts), len(a.Hosts)) })
	return merged
}
