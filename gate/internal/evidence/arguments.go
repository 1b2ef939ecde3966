package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/lazy"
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
		eachScalar(v, "", func(scalar *value.Value, key string, _ bool) {
			l.inScalar(at, scalar, judge{key, func(from landing.Supplier, s landing.Stretch) []landing.Effect {
				return append(from.Options(program, s), from.Beside(key, s)...)
			}})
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
		beside := namesBeside(one)
		eachScalar(one, "", func(scalar *value.Value, key string, isKey bool) {
			at.key = key
			part := valuePart{name: name, isKey: isKey, isWhole: scalar == one, known: known}
			l.inScalar(at, scalar, judgeOf(fmt.Sprint(key, isKey, name, beside[scalar], at.commands), known, func(from landing.Supplier, s landing.Stretch) []landing.Effect {
				return append(part.effects(at, from, s), from.Beside(beside[scalar], s)...)
			}))
		})
	}
}

// valuePart is a key or a scalar of a value, with the name that the value is judged by.
type valuePart struct {
	name                  string
	isKey, isWhole, known bool
}

func (part valuePart) effects(at spot, from landing.Supplier, s landing.Stretch) []landing.Effect {
	name, key := part.name, at.key
	switch meaning := at.like.Meaning; {
	case meaning == catalogue.Environment && !part.known && part.isWhole && landing.IsPlain(s.Text):
		// One word is a stage, as in the notice of a deploy.
		return from.Field("", false, s)
	case meaning == catalogue.Code && key == "" && at.site.Task != nil && at.site.Task.Plugin().Is(catalogue.TakesYAML):
		return from.Manifest(s)
	case meaning == catalogue.Environment && (part.isKey || key == ""):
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
		return from.Field(key, !part.isKey, s)
	case (meaning == catalogue.NoMeaning || meaning == catalogue.Setting) && key != "":
		return from.Field(landing.NestedKey(name, key), false, s)
	case meaning == catalogue.NoMeaning || meaning == catalogue.Setting && name != at.reading.Name && name != "",
		!part.known && key == "" && (meaning == catalogue.Key(name) || meaning == catalogue.Path) && landing.IsSwitch(s.Text):
		return from.Field(name, false, s)
	default:
		return from.In(meaning, landing.NoFormat, s)
	}
}

// namesBeside has the option before each item of a list, and the path beside each value of a JSON patch.
func namesBeside(v *value.Value) (names map[*value.Value]string) {
	name := func(held *value.Value, by string) {
		for _, one := range held.Alternatives() {
			lazy.Put(&names, one, by)
		}
	}
	v.Walk(func(part *value.Value) {
		for i := 1; part.Kind == value.List && i < len(part.Items); i++ {
			if option := part.Items[i-1].Text; landing.IsNamedOption(option) {
				name(part.Items[i], option)
			}
		}
		if path, held := part.Get("path"), part.Get("value"); path != nil && held != nil && part.Get("op") != nil {
			name(held, path.Text)
		}
	})
	return names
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
