package landing

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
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

// withUsesAlsoIn is withUses with further scripts on the trail.
func (from Supplier) withUsesAlsoIn(effects []Effect, variable shell.Variable, scripts []string, value Stretch) []Effect {
	if from.trail.passesOver(value) {
		return effects
	}
	for _, script := range scripts {
		script, _ = shell.WithConstants(script+"\n", "", "")
		from.trail = from.trail.entering(script)
	}
	return from.withUses(effects, variable, value)
}

// withUses adds to the effects of setting a variable those of each command that is handed it, in the scripts on the trail.
func (from Supplier) withUses(effects []Effect, variable shell.Variable, value Stretch) []Effect {
	if slices.ContainsFunc(from.trail.variables, variable.Is) {
		return effects
	}
	from.trail.variables = append(slices.Clip(from.trail.variables), variable)
	key := followedValue{fmt.Sprintf("%q", variable), value, from.trail.isUnsure}
	for _, script := range from.trail.scripts {
		if script.followed[key] {
			continue
		}
		script.followed[key] = true
		uses, readable := shell.UsesOf(variable, script.text, script.outputs)
		if effects = from.follow(effects, uses, value); !readable && !from.trail.isUnsure {
			effects = withoutOneValue(effects)
		}
	}
	return effects
}

// assigned follows a word that may be the value of a variable or the argument of a function.
func (from Supplier) assigned(effects []Effect, argument shell.Argument) []Effect {
	variable := cmp.Or(argument.Scope, from.trail.scope).Variable(argument.Variable)
	variable.Earlier, variable.Word = argument.Before, argument.Text
	switch {
	case variable.Name != "" && len(variable.Earlier) > 0:
		// An array may become any command.
		effects = withoutOneValue(effects)
	case argument.IsExported:
		for _, script := range from.trail.scripts {
			effects = from.withUsesInOthers(effects, shell.Variable{Name: variable.Name}, from.ScriptsStartedBy(script.text), stretchOf(argument))
		}
	case variable.Name != "":
	case len(argument.Before) == 0 || argument.Before[0] == "":
		return effects
	case argument.Before[0] == shell.SetArguments:
		variable.Function, variable.Earlier = shell.SetArguments, argument.Before[max(slices.Index(argument.Before, "--"), 0)+1:]
	default:
		variable.Function, variable.Earlier = argument.Before[0], argument.Before[1:]
		from.trail = from.trail.calling(variable.Function, argument.Output)
	}
	return from.withUses(effects, variable, stretchOf(argument))
}

// handedToShell follows a word into the script that its command runs, as an argument or from a NAME= before it.
func (from Supplier) handedToShell(effects []Effect, argument shell.Argument) []Effect {
	words, word := slices.Concat(argument.Before, []string{argument.Text}, argument.After), stretchOf(argument)
	// The word at start is the script's $0.
	script, start := shell.InnerScript(words)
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
	from.trail.scripts, from.trail.variables, from.trail.started = nil, nil, slices.Concat(from.trail.started, scripts)
	return from.withUsesAlsoIn(effects, variable, scripts, value)
}

// quotedNothing is what the quote filter makes of empty text.
const quotedNothing = "''"

// wordInScript finds the word that a stretch is in, even where the stretch is empty.
func (s Stretch) wordInScript() (shell.Argument, bool) {
	if s.supplied() != "" && s.supplied() != quotedNothing {
		line, start := s.forShell()
		return shell.ArgumentOfScript(line, start, start+len(s.supplied()), nil)
	}
	argument, found := Stretch{s.before() + "x" + s.after(), s.Start, s.Start + 1}.wordInScript()
	if found {
		argument.Text, argument.End = argument.Text[:argument.Start]+argument.Text[argument.End:], argument.Start
	}
	return argument, found
}

// nameReach is how many bytes before a stretch are searched for defaultStart.
const nameReach = 80

// defaultStart finds ${NAME:- and the like. After the command ":", that is there to set the name.
var defaultStart = lazy.Regexp(`(?:\B: +("?)\$\{(\w+):?(=)|\$\{\w+:?[-=])$`)

// expanded writes out what a shell will: the script's constants, and a default that the stretch is.
func (s Stretch) expanded() Stretch {
	before, after := shell.WithConstants(s.before(), s.supplied(), s.after())
	if near := max(0, len(before)-nameReach); strings.HasPrefix(after, "}") && isPlainPath(s.supplied()) && defaultStart().MatchString(before[near:]) {
		before, after = before[:near]+defaultStart().ReplaceAllString(before[near:], "$2$3$1"), after[1:]
	}
	return joined(before, s.supplied(), after)
}
