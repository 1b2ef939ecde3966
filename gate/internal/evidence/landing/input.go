package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
)

// Input is In for what a command reads from its standard input.
func (from Supplier) Input(command string, s Stretch) []Effect {
	return from.finish(from.follow([]Effect{OneValue}, shell.ReadersIn(command), s), s)
}

// document judges a stretch of a here-document by the commands that read it.
func (from Supplier) document(document shell.Argument) []Effect {
	// The shell reads a document's own text once more, and never what a variable holds.
	text := stretchOf(document)
	return from.follow(when(from.trail.isExpanded || !strings.ContainsAny(text.supplied(), "$`\\\n"), OneValue), document.Output, text)
}

// input judges a stretch by the command that reads it, and by where that passes it on to.
func (from Supplier) input(reader []string, s Stretch) []Effect {
	call := callOf(shell.Argument{Before: reader})
	var effects []Effect
	switch meaning := call.Input(); {
	case slices.Contains(reader[:min(call.Program+1, len(reader))], "xargs"):
		return withoutOneValue(from.throughXargs(reader, s.within(" \t\n")))
	case meaning == catalogue.Script, shell.ReadsScript(strings.Join(reader, " ")):
		return withoutOneValue(from.script(s))
	case call.Program == 0 && len(reader) > 0 && from.trail.defines(reader[0]):
		return from.intoFunction(reader[0], s)
	case meaning == catalogue.Schedule:
		return withoutOneValue(from.ownCronLine(s.Line()))
	case meaning == catalogue.Variable:
		return from.intoVariables(call.Arguments(), s.Line())
	case meaning == catalogue.Message && strings.HasPrefix(call.Name(), "mail") && slices.Contains(reader, "-t"):
		// The text then names who gets it.
		return from.text(catalogue.NoMeaning, s)
	case meaning == catalogue.Message:
		// To mail, a line that starts with ~ may be a command.
		return when(!strings.Contains(s.supplied(), "~"), OneValue)
	case meaning == catalogue.Code && from.mayBreakCode(call, s):
		return []Effect{AddsSyntax}
	case meaning == catalogue.OneValue:
		effects = []Effect{OneValue}
	default:
		effects = append(from.in(meaning, NoFormat, s), from.inDocument(meaning, "", s)...)
	}
	return from.follow(effects, from.trail.output, s)
}

// intoFunction follows text to the commands of a function that may read it.
func (from Supplier) intoFunction(function string, s Stretch) (effects []Effect) {
	if effects = []Effect{OneValue}; !from.trail.takes(shell.Variable{Function: function, File: "/dev/stdin"}) {
		return effects
	}
	from.trail = from.trail.calling(function, from.trail.output)
	for _, script := range from.trail.scripts {
		effects = from.follow(effects, shell.ReadersInFunction(function, script.text, script.outputs), s)
	}
	return effects
}

// intoVariables follows a line into the variables that read or mapfile is given.
func (from Supplier) intoVariables(arguments []string, line Stretch) []Effect {
	names := slices.DeleteFunc(slices.Clone(arguments), func(word string) bool { return word == "" || !IsPlain(word) })
	if len(names) == 0 {
		names = []string{"REPLY", "MAPFILE"}
	} else if len(names) > 1 {
		line = line.word()
	}
	// With other options, or more names, they may cut the text apart.
	isWhole := len(arguments) == 2 && arguments[0] == "-r" && isOneLine(line.supplied()) && strings.TrimSpace(line.supplied()) == line.supplied()
	effects := when(isWhole || isPlainPath(line.supplied()), OneValue)
	for _, name := range names {
		effects = from.withUses(effects, from.trail.scope.Variable(name), line)
	}
	return effects
}

// throughXargs judges a word as the last of the command that xargs builds, or in place of the mark that -I names.
func (from Supplier) throughXargs(command []string, word Stretch) (effects []Effect) {
	argument := shell.Argument{Before: command, Output: from.trail.output}
	at := slices.IndexFunc(command, func(option string) bool { return strings.HasPrefix(option, "-I") })
	if at < 0 || at == len(command)-1 {
		return from.argument(word.asArgument(argument))
	}
	mark := strings.TrimPrefix(command[at], "-I")
	if mark == "" {
		at++
		mark = command[at]
	}
	for i := at + 1; i < len(command); i++ {
		if before, after, isMarked := strings.Cut(command[i], mark); isMarked {
			argument.Before, argument.After = command[:i], command[i+1:]
			effects = append(effects, from.argument(joined(before+word.before(), word.supplied(), word.after()+after).asArgument(argument))...)
		}
	}
	return effects
}
