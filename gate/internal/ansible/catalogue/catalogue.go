// Package catalogue says what modules, lookups and keywords are called, and what their parameters mean.
// scripts/list-modules writes the names, and meanings.txt is reviewed.
package catalogue

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// FreeFormParameter holds a module's unnamed text, such as a command line or a file name.
const FreeFormParameter = "_raw_params"

const builtin = "ansible.builtin."

// Plugin is a module or a lookup.
type Plugin struct {
	// Name has no collection.
	Name string
	// Builtin says that it is ansible-core's own.
	Builtin     bool
	OffSwitches []OffSwitch
	// ProtectsWith has the arguments that make its work protective.
	ProtectsWith []Argued
	// ClearsWith has those by which it empties or opens a protection.
	ClearsWith []Argued

	traits     []Trait
	parameters map[string]*Parameter
	unlisted   lazy.Table[string, *Parameter]
	rules      []rule
	// guessed are the rules that only its name gives it, as that of one which makes accounts.
	guessed []rule
	// namesake says that only its last name is known, so nothing is taken to be safe in it.
	namesake bool
}

// Parameter is one parameter of a module.
type Parameter struct {
	Name    string
	Aliases []string
	// Type and Choices are empty for one that the catalogue lacks.
	Type    string
	Choices []string
	Meaning Meaning
}

// IsKnown is false of a parameter whose meaning is at best a guess from its name.
func (p *Plugin) IsKnown(parameter string) bool {
	known := p.Parameter(parameter)
	return known.Meaning != NoMeaning && known.Meaning != LikelyScript && (known.Type != "" ||
		!p.namesake && slices.ContainsFunc(p.rules, func(r rule) bool { return !r.general && r.matches(parameter) }))
}

// IsListed is false of a module that the catalogue has no parameters for, such as a repo's own.
func (p *Plugin) IsListed() bool { return len(p.parameters) > 0 && !p.namesake }

// ReadsGivenFile is true of a lookup that opens a file which is there before the run. The password lookup makes its own.
func (p *Plugin) ReadsGivenFile() bool { return p.Is(OpensFiles) && p.Name != "password" }

var plugins lazy.Table[[2]string, *Plugin]

// Module finds a module by any name that a task may use. One that the catalogue lacks has only what holds for every module.
func Module(name string) *Plugin { return find("module", name) }

// Lookup is Module for a lookup.
func Lookup(name string) *Plugin { return find("lookup", name) }

func find(kind, name string) *Plugin {
	return plugins.Get([2]string{kind, name}, func() *Plugin { return newPlugin(kind, name) })
}

func newPlugin(kind, name string) *Plugin {
	full, words := generated().resolve(kind, name)
	p := &Plugin{Name: BaseName(cmp.Or(full, name)), Builtin: strings.HasPrefix(full, builtin), parameters: map[string]*Parameter{}}
	p.namesake = full == "" && ShortName(name) != p.Name
	for _, row := range slices.Concat(reviewed()[kind+" "+p.Name], reviewed()[kind+" *"]) {
		p.rules, p.OffSwitches = append(p.rules, row.rules...), append(p.OffSwitches, row.offSwitches...)
		p.traits, p.ProtectsWith = append(p.traits, row.traits...), append(p.ProtectsWith, row.protectsWith...)
		p.ClearsWith = append(p.ClearsWith, row.clearsWith...)
	}
	if reviewed()[kind+" "+p.Name] == nil {
		if p.guessed = rulesOf(kind, p.Name); slices.ContainsFunc(words, updatesPackages) {
			p.guessed = rulesOf(kind, "any_package")
		}
	}
	if p.namesake && kind == "module" {
		p.traits = slices.DeleteFunc(p.traits, func(trait Trait) bool { return trait != FreeForm && trait != PrintsArguments && trait != Protects })
	}
	for _, word := range words {
		parameter := parseParameter(word)
		parameter.Meaning = p.meaningOf(parameter)
		for _, spelling := range append(parameter.Aliases, parameter.Name) {
			p.parameters[spelling] = parameter
		}
	}
	return p
}

func updatesPackages(word string) bool {
	parameter := parseParameter(word)
	return parameter.Name == "update_cache" || parameter.Name == "state" && slices.Contains(parameter.Choices, "latest")
}

// Is reports whether the plugin has a trait.
func (p *Plugin) Is(trait Trait) bool { return slices.Contains(p.traits, trait) }

// Parameter finds a parameter by its name or an alias. It is never nil.
func (p *Plugin) Parameter(name string) *Parameter {
	if listed := p.parameters[name]; listed != nil {
		return listed
	}
	return p.unlisted.Get(name, func() *Parameter {
		unlisted := &Parameter{Name: name}
		unlisted.Meaning = p.meaningOf(unlisted)
		return unlisted
	})
}

// Takes reports whether the plugin may have a parameter of that name.
func (p *Plugin) Takes(name string) bool {
	return len(p.parameters) == 0 && !p.Builtin || p.parameters[name] != nil
}

func (p *Plugin) meaningOf(parameter *Parameter) Meaning {
	closed := parameter.Choices != nil || slices.Contains([]string{"bool", "int", "float"}, parameter.Type)
	for _, r := range p.rules {
		switch {
		case r.general && p.Is(SetsVariables):
			return Variable
		case !r.matches(parameter.Name):
		case r.general && closed && r.meaning != Check && r.meaning != Bypass && (r.meaning != Privilege || parameter.Choices != nil):
			// A switch or a choice holds no path, address or script, whatever it is called.
		case p.namesake && slices.Contains([]Meaning{Message, OneValue, Variable, Include, Target, Setting}, r.meaning):
		default:
			return r.meaning
		}
	}
	byName, fits := Key(parameter.Name), func(r rule) bool { return r.matches(parameter.Name) }
	if parameter.Type == "bool" && byName != Privilege {
		byName = SwitchKey(parameter.Name)
	}
	switch i := slices.IndexFunc(p.guessed, fits); {
	case closed && (byName == Check || byName == Bypass || byName == Privilege && !slices.ContainsFunc(p.rules, fits)):
		// Knowing a parameter's type must not make it less guarded than a key of that name.
		return byName
	case i >= 0 && byName != Password && byName != Version:
		return p.guessed[i].meaning
	case closed:
		return Setting
	}
	return NoMeaning
}

// Keyword is what a keyword of a play, role, block or task means.
func Keyword(name string) Meaning { return keywords().Parameter(name).Meaning }

var keywords = sync.OnceValue(func() *Plugin {
	all := &Plugin{parameters: map[string]*Parameter{}}
	for _, row := range reviewed()["keyword *"] {
		for _, r := range row.rules {
			all.parameters[r.name] = &Parameter{Name: r.name, Meaning: r.meaning}
		}
	}
	return all
})

// IsKeywordOf reports whether name is a keyword of a "play", "role", "block", "task" or "handler".
func IsKeywordOf(place, name string) bool {
	for one := range strings.FieldsSeq(generated().lines["keyword "+name]) {
		if one == place {
			return true
		}
	}
	return false
}

// IsReserved reports whether Ansible warns of a variable with the name: that of a keyword, or of a function of its templates.
func IsReserved(name string) bool {
	return generated().lines["keyword "+name] != "" ||
		slices.Contains(strings.Fields("cycler dict joiner lipsum lookup namespace now q query range undef"), name)
}

// ShortName drops the prefix that ansible-core's own modules and lookups may be written with.
func ShortName(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, builtin), "ansible.legacy.")
}

// BaseName drops any collection from the name of a module, lookup or role.
func BaseName(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
