package landing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

// trail is how a stretch came to a command through the variables of a script.
type trail struct {
	script    string
	variables []shell.Variable
	// uses counts those that were judged for the stretch, on any trail.
	uses *int
}

// Environment is Field for a variable of the environment. scripts are the commands that run with it.
func (from Supplier) Environment(name string, scripts []string, s Stretch) []Effect {
	effects := from.Field(name, catalogue.Key(name) == catalogue.Message, s)
	return from.finish(from.withUsesInEach(effects, shell.Variable{Name: name}, scripts, s), s)
}

// SentScript is In for the command line of a script of the repo. scripts are what that file may hold.
func (from Supplier) SentScript(scripts []string, s Stretch) []Effect {
	effects := from.In(catalogue.LocalScript, NoFormat, s)
	if argument, found := s.wordInScript(); found && len(argument.Before) > 0 {
		effects = from.withUsesInEach(effects, shell.Variable{Earlier: argument.Before[1:]}, scripts, stretchOf(argument))
	}
	return from.finish(effects, s)
}

func (from Supplier) withUsesInEach(effects []Effect, variable shell.Variable, scripts []string, value Stretch) []Effect {
	for _, script := range scripts {
		from.trail.script, _ = shell.WithConstants(script+"\n", "", "")
		effects = from.withUses(effects, variable, from.trail.script, value)
	}
	return effects
}

// withUses adds to the effects of setting a variable those of each command that is handed it.
func (from Supplier) withUses(effects []Effect, variable shell.Variable, script string, value Stretch) []Effect {
	if slices.ContainsFunc(from.trail.variables, variable.Is) {
		return effects
	}
	uses, readable := shell.UsesOf(variable, script)
	if !readable {
		return withoutOneValue(effects)
	}
	if from.trail.uses == nil {
		from.trail.script, from.trail.uses = cmp.Or(from.trail.script, script), new(int)
	}
	from.trail.variables = append(slices.Clip(from.trail.variables), variable)
	for _, use := range uses {
		if *from.trail.uses++; *from.trail.uses > source.ShellUses.Max {
			return append(effects, AddsSyntax, NamesProgram)
		}
		there := from.script(value.inPlaceOf(use))
		switch {
		case slices.Contains(there, AddsSyntax):
			effects = append(WithoutReasons(effects), AddsSyntax)
		case from.Secret:
			// A variable is the right way to hand a password to any program.
			there = when(slices.Contains(there, NamesProgram), NamesProgram)
		case !slices.ContainsFunc(there, Effect.speaksFor):
			effects = withoutOneValue(effects)
		}
		// What speaks for one use says nothing of the others.
		effects = append(effects, slices.DeleteFunc(WithoutReasons(there), func(effect Effect) bool { return effect == NamesHosts })...)
	}
	return effects
}

// inPlaceOf gives the command of a use, with the variable's value written out.
func (s Stretch) inPlaceOf(use shell.Use) Stretch {
	prints := onlyPrints([]string{use.Program})
	before, supplied := use.Before+use.Spell(s.before(), prints), use.Spell(s.supplied(), prints)
	return Stretch{before + supplied + use.Spell(s.after(), prints) + use.After, len(before), len(before) + len(supplied)}
}

// assigned follows a word that may be the value of a variable or the argument of a function, in the script that s is of and in any that led there.
func (from Supplier) assigned(effects []Effect, argument shell.Argument, s Stretch) []Effect {
	variable, value := shell.Variable{Name: argument.Variable, Earlier: argument.Before}, stretchOf(argument)
	switch {
	case variable.Name != "" && len(variable.Earlier) > 0:
		// An array may become any command.
		effects = withoutOneValue(effects)
	case variable.Name != "":
	case len(argument.Before) == 0 || argument.Before[0] == "":
		return effects
	default:
		variable = shell.Variable{Function: argument.Before[0], Earlier: argument.Before[1:]}
	}
	if from.trail.script != "" && from.trail.script != s.Text {
		effects = from.withUses(effects, variable, from.trail.script, value)
	}
	return from.withUses(effects, variable, s.Text, value)
}

// quotedNothing is what the quote filter makes of empty text.
const quotedNothing = "''"

// wordInScript finds the word that a stretch is in, even where the stretch is empty.
func (s Stretch) wordInScript() (shell.Argument, bool) {
	if s.supplied() != "" && s.supplied() != quotedNothing {
		line, start := s.forShell()
		return shell.ArgumentOfScript(line, start, start+len(s.supplied()))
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
	return Stretch{before + s.supplied() + after, len(before), len(before) + len(s.supplied())}
}
