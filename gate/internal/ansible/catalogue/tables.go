package catalogue

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed generated.txt
	generatedText string
	//go:embed meanings.txt
	meaningsText string
)

// names indexes generated.txt. A line is taken apart only when it is asked for.
type names struct {
	// lines has the rest of each line, by its kind and name.
	lines     map[string]string
	redirects map[string]string
}

var generated = sync.OnceValue(func() names {
	index := names{make(map[string]string, 1024), make(map[string]string, 1024)}
	for line := range strings.Lines(generatedText) {
		table := index.lines
		line, isRedirect := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "redirect ")
		if isRedirect {
			table = index.redirects
		}
		kind, rest, _ := strings.Cut(line, " ")
		name, rest, _ := strings.Cut(rest, " ")
		table[line[:len(kind)+1+len(name)]] = rest
	}
	return index
})

// resolve follows redirects to a plugin's full name and the words of its parameters. The name is "" if it is not listed.
func (n names) resolve(kind, name string) (full string, parameters []string) {
	if full = ShortName(name); !strings.Contains(full, ".") {
		full = builtin + full
	}
	for range len(n.redirects) {
		next, moved := n.redirects[kind+" "+full]
		if !moved {
			break
		}
		full = next
	}
	words, listed := n.lines[kind+" "+full]
	if !listed {
		return "", nil
	}
	return full, strings.Fields(words)
}

func parseParameter(word string) *Parameter {
	fields := strings.Split(word, ":")
	spellings := strings.Split(fields[0], ",")
	parameter := &Parameter{Name: parameterName(spellings[0]), Aliases: spellings[1:], Type: fields[1]}
	if len(fields) > 2 {
		parameter.Choices = strings.Split(fields[2], ",")
	}
	return parameter
}

func parameterName(documented string) string {
	if documented == "free_form" || documented == "free-form" {
		return FreeFormParameter
	}
	return documented
}

// row is one line of meanings.txt.
type row struct {
	traits       []Trait
	rules        []rule
	offSwitches  []OffSwitch
	protectsWith []Argued
	clearsWith   []Argued
}

// rule gives a meaning to the parameters that name matches.
type rule struct {
	name    string
	meaning Meaning
	// general says that it holds for every module.
	general bool
}

func (r rule) matches(parameter string) bool {
	before, after, open := strings.Cut(r.name, "*")
	return parameter == r.name || open && strings.HasPrefix(parameter, before) && strings.HasSuffix(parameter, after)
}

// reviewed has the rows of meanings.txt, by kind and name.
var reviewed = sync.OnceValue(func() map[string][]*row {
	rows := map[string][]*row{}
	for line := range strings.Lines(meaningsText) {
		words := strings.Fields(line)
		if len(words) < 2 || words[0] == "#" {
			continue
		}
		parsed := &row{}
		for _, word := range words[2:] {
			parsed.add(word, words[1] == "*")
		}
		for name := range strings.SplitSeq(words[1], ",") {
			rows[words[0]+" "+name] = append(rows[words[0]+" "+name], parsed)
		}
	}
	return rows
})

// families has the names that have a * beside other text, by kind.
var families = sync.OnceValue(func() map[string][]string {
	patterns := map[string][]string{}
	for _, key := range slices.Sorted(maps.Keys(reviewed())) {
		if kind, name, _ := strings.Cut(key, " "); name != "*" && strings.Contains(name, "*") {
			patterns[kind] = append(patterns[kind], name)
		}
	}
	return patterns
})

// rulesOf has the rules for a name, or else those of the families that it is of.
func rulesOf(kind, name string) (rules []rule) {
	rows := reviewed()[kind+" "+name]
	if rows == nil {
		for _, pattern := range families()[kind] {
			if (rule{name: pattern}).matches(name) {
				rows = append(rows, reviewed()[kind+" "+pattern]...)
			}
		}
	}
	for _, row := range rows {
		rules = append(rules, row.rules...)
	}
	return rules
}

func (r *row) add(word string, general bool) {
	label, list, hasList := strings.Cut(word, ":")
	if !hasList {
		r.traits = append(r.traits, Trait(label[len("+"):]))
		return
	}
	for item := range strings.SplitSeq(list, ",") {
		switch parameter, given, hasValue := strings.Cut(item, "="); {
		case !hasValue:
			r.rules = append(r.rules, rule{parameterName(item), Meaning(label), general})
		case label == "+protects":
			r.protectsWith = append(r.protectsWith, Argued{parameter, given})
		case label == "+clears":
			r.clearsWith = append(r.clearsWith, Argued{parameter, given})
		default:
			r.offSwitches = append(r.offSwitches, OffSwitch{parameter, given, label == "+stops"})
		}
	}
}
