package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
)

// inArgument records the landings in one argument of a step, by what its parameter means.
func (l *landings) inArgument(at spot, step *plan.Step) {
	module, v := step.Plugin(), at.reading.Value.Forced()
	switch meaning := at.like.Meaning; {
	case meaning == catalogue.Content && v.Kind != value.Map && v.Kind != value.List:
		l.inFile(at, step, "")
	case meaning == catalogue.Options:
		program := landing.Unknown
		if module.Parameter("name").Meaning == catalogue.Package {
			program = "pip install"
		}
		eachScalar(v, "", func(scalar *value.Value, _ string, _ bool) {
			l.inScalar(at, scalar, judge{effects: func(from landing.Supplier, s landing.Stretch) []landing.Effect { return from.Options(program, s) }})
		})
	default:
		name := at.reading.Name
		if name == "value" || name == "data" && step.Arg("path") != nil {
			name = landing.PairedKey(append(spellings(step.Arg("question", "attribute", "xpath", "option", "key", "variable", "param", "name")), name)[0], name)
		}
		l.inValue(at, v, name, module.IsKnown(at.reading.Name))
	}
}

// inValue records the landings in a value that may be a list or a map. known is false where its meaning is only guessed.
func (l *landings) inValue(at spot, v *value.Value, name string, known bool) {
	meaning := at.like.Meaning
	for _, one := range v.Forced().Alternatives() {
		if one.Kind == value.List && meaning.Runs() && meaning != catalogue.LikelyScript {
			l.inArgv(at, one.Items, known)
			continue
		}
		eachScalar(one, "", func(scalar *value.Value, key string, isKey bool) {
			at.key = key
			l.inScalar(at, scalar, judgeOf(fmt.Sprint(key, isKey, name, at.commands), known, func(from landing.Supplier, s landing.Stretch) []landing.Effect {
				switch {
				case meaning == catalogue.Environment && !known && scalar == one && landing.IsPlain(s.Text):
					// One word is a stage, as in the notice of a deploy.
					return from.Field("", false, s)
				case meaning == catalogue.Code && key == "" && at.site.Task != nil && at.site.Task.Plugin().Is(catalogue.TakesYAML):
					return from.Manifest(s)
				case meaning == catalogue.Environment && (isKey || key == ""):
					return []landing.Effect{landing.NamesEnvironment}
				case meaning == catalogue.Environment:
					return from.Environment(key, at.commands, s)
				case meaning == catalogue.LocalScript:
					return from.SentScript(at.commands, s)
				case meaning == catalogue.OneValue && len(at.commands) > 0:
					return from.Parameter(key, at.commands, s)
				case meaning == catalogue.Input:
					return from.Input(strings.Join(at.commands, " "), s)
				case meaning == catalogue.Content || meaning == catalogue.Code && key != "":
					return from.Field(key, !isKey, s)
				case (meaning == catalogue.NoMeaning || meaning == catalogue.Setting) && key != "":
					return from.Field(landing.NestedKey(name, key), false, s)
				case meaning == catalogue.NoMeaning || meaning == catalogue.Setting && name != at.reading.Name && name != "",
					!known && key == "" && (meaning == catalogue.Key(name) || meaning == catalogue.Path) && landing.IsSwitch(s.Text):
					return from.Field(name, false, s)
				}
				return from.In(meaning, landing.NoFormat, s)
			}))
		})
	}
}

// inArgv judges each word of a command after the words before it.
func (l *landings) inArgv(at spot, words []*value.Value, known bool) {
	var earlier [][]string
	for _, word := range words {
		var choices []string
		eachScalar(word, "", func(scalar *value.Value, _ string, _ bool) {
			if choices = append(choices, spelling(scalar)); len(overridesIn(scalar))+len(at.switches) == 0 {
				return
			}
			for _, before := range eachChoice(earlier) {
				l.inScalar(at, scalar, judgeOf(fmt.Sprint("argv", before), known, func(from landing.Supplier, s landing.Stretch) []landing.Effect {
					return from.Argv(before, s)
				}))
			}
		})
		if choices != nil {
			earlier = append(earlier, choices)
		}
	}
}

// eachChoice takes the first choice of every word, and then each other choice of one word at a time.
func eachChoice(words [][]string) [][]string {
	firsts := make([]string, len(words))
	for i, choices := range words {
		firsts[i] = choices[0]
	}
	all := [][]string{firsts}
	for i, choices := range words {
		for _, other := range choices[1:] {
			all = append(all, slices.Replace(slices.Clone(firsts), i, i+1, other))
		}
	}
	return all
}

// eachScalar visits the keys and scalars of v, with the nearest key above each.
func eachScalar(v *value.Value, key string, visit func(scalar *value.Value, key string, isKey bool)) {
	for _, one := range v.Forced().Alternatives() {
		switch one = one.Forced(); one.Kind {
		case value.List:
			for _, item := range one.Items {
				eachScalar(item, key, visit)
			}
		case value.Map:
			for _, entry := range one.Entries() {
				visit(entry.Key, key, true)
				eachScalar(entry.Value, landing.NestedKey(key, settingOf(one, entry.Key.Str())), visit)
			}
		default:
			visit(one, key, false)
		}
	}
}

// settingOf is the key itself, or the name in a pair of a name and a value.
func settingOf(table *value.Value, key string) string {
	if key != "value" {
		return key
	}
	if name := cmp.Or(table.Get("name"), table.Get("key")); name != nil && name.Kind == value.String {
		return landing.PairedKey(name.Text, key)
	}
	return key
}
