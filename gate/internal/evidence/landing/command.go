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
	effects, find := shell.Script, shell.ArgumentOfScript
	switch meaning {
	case catalogue.Command:
		effects, find = shell.Command, shell.ArgumentOfCommand
	case catalogue.ForeignScript:
		effects, find = shell.Foreign, shell.ArgumentOfForeign
	default:
		s = s.expanded()
	}
	line, start := s.forShell()
	addsSyntax := !IsPlain(s.supplied()) && len(effects(line)) > 0
	if addsSyntax && !isOption(s.supplied()) {
		return []Effect{AddsSyntax}
	}
	argument, found := find(line, start, start+len(s.supplied()))
	switch {
	case addsSyntax:
		return append(when(found && callOf(argument).IsBypass(argument.Text), TurnsCheckOff), AddsSyntax)
	case s.supplied() == "" && meaning != catalogue.Command && meaning != catalogue.ForeignScript:
		return from.emptied(from.scattered(s), s)
	case !found:
		return from.scattered(s)
	case argument.Input:
		return from.input(argument)
	}
	if subscript().MatchString(s.supplied()) && meaning != catalogue.Command {
		return from.assigned(WithoutReasons(from.argument(argument)), argument, s)
	}
	return from.assigned(from.argument(argument), argument, s)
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

// quantity is a small number, with or without a unit.
var quantity = lazy.Regexp(`^\d{1,5}(?:\.\d{1,2})?(?:[a-zA-Z]|[kKmMgG][iIbB]|ms)?$`)

func callOf(argument shell.Argument) catalogue.Call {
	return catalogue.Call{Words: argument.Before, Program: shell.ProgramAmong(argument.Before)}
}

func (from Supplier) argument(argument shell.Argument) []Effect {
	word := Stretch{argument.Text, argument.Start, argument.End}
	call := callOf(argument)
	meaning := call.Argument(word.before(), word.isWhole() && quantity().MatchString(word.Text))
	switch {
	case call.IsBypass(word.Text):
		return []Effect{TurnsCheckOff}
	case argument.Variable != "":
		meaning = catalogue.Key(argument.Variable)
	case argument.Redirect:
		meaning = catalogue.Path
	}
	isProtective := from.IsProtection(argument.WritesTo) || meaning == catalogue.Path && from.IsProtection(word.Text)
	return append(from.argumentAs(meaning, argument, word), when(isProtective, SetsPrivilege)...)
}

func (from Supplier) argumentAs(meaning catalogue.Meaning, argument shell.Argument, word Stretch) []Effect {
	switch {
	case meaning == catalogue.Script:
		return from.command(meaning, word)
	case argument.Variable == "" && extendsPairs(word):
		return []Effect{AddsSetting}
	case meaning == catalogue.Environment && catalogue.Key(assignedKey(Stretch{word.Text, word.Start - word.value().Start, word.End})) == catalogue.Message:
		return []Effect{OneValue}
	case meaning == catalogue.Environment:
		meaning = catalogue.Code
	case meaning == catalogue.Command:
		return append(from.text(catalogue.NoMeaning, word), program(word)...)
	case meaning == catalogue.NamedImage && strings.HasPrefix(word.after(), "="):
		meaning = catalogue.NoMeaning
	case meaning == catalogue.NamedImage:
		meaning = catalogue.Image
	case meaning == catalogue.RemotePath:
		if meaning = catalogue.Path; !strings.ContainsAny(word.before(), "/:") && strings.Contains(strings.Split(word.after(), "/")[0], ":") {
			meaning = catalogue.Address
		}
	case meaning == catalogue.Message && argument.WritesTo != "":
		return from.file(FormatOf("", argument.WritesTo), word)
	case meaning == catalogue.Message && !argument.Piped:
		return []Effect{OneValue}
	case meaning == catalogue.Message, IsSwitch(word.Text) && isAddress(meaning):
		meaning = catalogue.Code
	case isPath(word.value().before()) && meaning == catalogue.Privilege:
		// It is the file that chown or chmod is given.
		meaning = catalogue.Path
	}
	effects := from.text(meaning, word)
	switch name, _, assigns := strings.Cut(word.before(), "="); {
	case !assigns:
	case meaning == catalogue.Code && IsPlain(name) && isPlainPath(word.supplied()):
		// The option that takes code for one program takes a variable for another, as -e does.
		effects = append(effects, from.text(catalogue.Key(name), word)...)
	case meaning == catalogue.Code || meaning == catalogue.NoMeaning:
		// It may set something by name further on, as a script of sed does.
		under, _ := from.under(assignedKey(word), word.cut(word.Start, word.End+strings.IndexAny(word.after()+" ", wordSeparators)))
		if !IsPlain(word.supplied()) {
			under = WithoutReasons(under)
		}
		effects = append(effects, under...)
	}
	isValue := (word.value().isWhole() || from.trail.uses != nil) && meaning != catalogue.Code && meaning != catalogue.Options && meaning != catalogue.Path
	return append(effects, when(isValue && len(argument.Before)+len(argument.Variable) > 0, OneValue)...)
}
