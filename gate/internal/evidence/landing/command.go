package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// command judges a stretch of a command line or a script by the argument that it is in.
func (from Supplier) command(meaning catalogue.Meaning, s Stretch) []Effect {
	effects := shell.Script
	find := func(line shell.Text, start, end int) (shell.Argument, bool) {
		return shell.ArgumentOfScript(line, start, end, from.trail.output)
	}
	switch meaning {
	case catalogue.Command:
		effects, find = shell.Command, shell.ArgumentOfCommand
	case catalogue.ForeignScript:
		effects, find = shell.Foreign, shell.ArgumentOfForeign
	default:
		s = s.expanded()
		from.trail = from.trail.entering(s.Text)
	}
	line, start := s.forShell()
	addsSyntax := !IsPlain(s.supplied()) && len(effects(line)) > 0
	if addsSyntax && !IsOption(s.supplied()) {
		return []Effect{AddsSyntax}
	}
	argument, found := find(line, start, start+len(s.supplied()))
	switch {
	case addsSyntax:
		return append(when(found && callOf(argument).IsBypass(argument.Text), TurnsCheckOff), AddsSyntax)
	case (s.supplied() == "" || s.supplied() == quotedNothing && !from.Unsure) && meaning != catalogue.ForeignScript:
		return from.emptied(s)
	case !found:
		return from.scattered(s)
	case argument.Input:
		return from.document(argument)
	case meaning == catalogue.ForeignScript:
		return from.foreignArgument(argument, []string{s.Text})
	case meaning == catalogue.Command:
		return from.argument(argument)
	case subscript().MatchString(s.supplied()):
		return from.assigned(WithoutReasons(from.argument(argument)), argument)
	}
	return from.assigned(from.argument(argument), argument)
}

// emptied judges a place that the supplied text leaves empty. That names no source, but with no user, check or path, a program falls back on its own.
func (from Supplier) emptied(s Stretch) []Effect {
	empty := joined(s.before(), "", s.after())
	effects := from.scattered(empty)
	argument, found := empty.wordInScript()
	if found && !argument.Input {
		own := from.argument(argument)
		// Empty quotes are still an argument, so all their effects count.
		if s.supplied() != quotedNothing {
			counted := []Effect{SetsPrivilege, TurnsCheckOff}
			// Where only options go, each path keeps its place.
			if !from.WasOptions || argument.Text != "" {
				counted = append(counted, MeansFolder, WholePath)
			}
			own = slices.DeleteFunc(own, func(effect Effect) bool { return !slices.Contains(counted, effect) })
		}
		effects = slices.Concat(effects, []Effect{Plain}, own)
	}
	return from.assigned(effects, argument)
}

// forShell also returns where the supplied text starts, since the middle of a long word is left out.
func (s Stretch) forShell() (line shell.Text, start int) {
	line.Add(s.before(), false)
	start = line.Len()
	line.Add(s.supplied(), true)
	line.Add(s.after(), false)
	return line, start
}

// scattered judges a stretch that is not within one argument, by its first word and its last.
func (from Supplier) scattered(s Stretch) []Effect {
	first, last := s, s
	if i := strings.IndexAny(s.supplied(), " \t\n"); i >= 0 {
		first.End, last.Start = s.Start+i, s.Start+strings.LastIndexAny(s.supplied(), " \t\n")+1
	}
	effects := slices.Concat(from.text(catalogue.NoMeaning, first), from.text(catalogue.NoMeaning, last))
	return slices.DeleteFunc(effects, func(effect Effect) bool { return first != s && (effect.speaksFor() || effect == NamesHosts) })
}

// quotedNothing is what the quote filter makes of empty text.
const quotedNothing = "''"

// wordInScript finds the word that a stretch is in, even where the stretch is empty.
func (s Stretch) wordInScript() (shell.Argument, bool) {
	if s.supplied() != "" && s.supplied() != quotedNothing {
		line, start := s.forShell()
		return shell.ArgumentOfScript(line, start, start+len(s.supplied()), nil)
	}
	argument, found := joined(s.before(), "x", s.after()).wordInScript()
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
