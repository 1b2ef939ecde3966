package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
)

// Environment is Field for a variable of the environment. scripts are the commands that run with it.
func (from Supplier) Environment(name string, scripts []string, s Stretch) []Effect {
	effects := from.Field(name, catalogue.Key(name) == catalogue.Message, s)
	effects = from.withForeignUses(effects, name, true, scripts, s)
	for _, script := range scripts {
		scripts = append(slices.Clip(scripts), from.ScriptsStartedBy(script)...)
	}
	return from.finish(from.withUsesAlsoIn(effects, shell.Variable{Name: name}, scripts, s), s)
}

// SentScript is In for the command line of a script of the repo. scripts are what that file may hold.
func (from Supplier) SentScript(scripts []string, s Stretch) []Effect {
	effects := from.In(catalogue.LocalScript, NoFormat, s)
	if argument, found := s.wordInScript(); found && len(argument.Before) > 0 {
		effects = from.withUsesAlsoIn(effects, shell.Variable{Earlier: argument.Before[1:], Word: argument.Text}, scripts, stretchOf(argument))
	}
	return from.finish(effects, s)
}

// handedToShell follows a word into the script that its command runs, as an argument or from a NAME= before it.
func (from Supplier) handedToShell(effects []Effect, argument shell.Argument) []Effect {
	words, word := slices.Concat(argument.Before, []string{argument.Text}, argument.After), stretchOf(argument)
	// The word at start is the script's $0.
	script, start := shell.InnerScript(words)
	if flag := slices.Index(words, "-s"); script == "" && flag >= 0 && argument.Script != "" {
		// After sh -s, the arguments start at once.
		script, start = argument.Script, max(flag, slices.Index(words, "--"))-1
	}
	scripts := []string{script}
	if start++; script == "" {
		if start = shell.ProgramAmong(words); start == len(words) || argument.Variable != "" || argument.Redirect {
			return effects
		}
		scripts = from.ScriptsAt(words[start])
	}
	var variable shell.Variable
	switch name, _, assigns := strings.Cut(word.before(), "="); {
	case len(argument.Before) > start:
		variable = shell.Variable{Earlier: argument.Before[start+1:], Word: argument.Text}
	case len(argument.Before) == start && script != "":
		variable.Name = "0"
	case assigns && IsPlain(name):
		variable.Name, word = name, word.cut(len(name)+1, len(word.Text))
	default:
		return effects
	}
	from.trail.output = argument.Output
	return from.withUsesInOthers(effects, variable, scripts, word)
}

// withUsesInOthers is withUses in scripts that another shell runs, which has variables of its own.
func (from Supplier) withUsesInOthers(effects []Effect, variable shell.Variable, scripts []string, value Stretch) []Effect {
	// A script may start itself.
	scripts = slices.DeleteFunc(slices.Clone(scripts), func(script string) bool { return slices.Contains(from.trail.started, script) })
	if len(scripts) == 0 {
		return effects
	}
	from.trail.frame = from.trail.inner(from.trail.output)
	from.trail.variables, from.trail.started = nil, slices.Concat(from.trail.started, scripts)
	return from.withUsesAlsoIn(effects, variable, scripts, value)
}
