package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// quantity is a small number, with or without a unit.
var quantity = lazy.Regexp(`^\d{1,5}(?:\.\d{1,2})?(?:[a-zA-Z]|[kKmMgG][iIbB]|ms)?$`)

// substitution finds the start of the new text in a command such as sed's s/old/new/.
var substitution = lazy.Regexp(`(?:^|[;/ ])s(?:(/)(?:[^/\\]|\\.)*/|(\|)[^|]*\||(#)[^#]*#)`)

func stretchOf(argument shell.Argument) Stretch {
	return Stretch{argument.Text, argument.Start, argument.End}
}

func (s Stretch) asArgument(of shell.Argument) shell.Argument {
	of.Text, of.Start, of.End = s.Text, s.Start, s.End
	return of
}

func callOf(argument shell.Argument) catalogue.Call {
	return catalogue.Call{Words: argument.Before, Program: shell.ProgramAmong(argument.Before)}
}

// argument judges a stretch of one word of a command, by what the program takes that word for.
func (from Supplier) argument(argument shell.Argument) []Effect {
	word := stretchOf(argument)
	call := callOf(argument)
	if option := call.JoinedOption(word.before()); option != "" {
		argument.Before = append(slices.Clip(argument.Before), option)
		return from.argument(word.cut(len(option), len(word.Text)).asArgument(argument))
	}
	meaning := call.Argument(word.before(), word.isWhole() && quantity().MatchString(word.Text))
	switch {
	case call.IsBypass(word.Text):
		return []Effect{TurnsCheckOff}
	case argument.Variable != "":
		meaning = orPassword(catalogue.Key(argument.Variable), argument.Variable, word)
		if own := meaningUnder(argument.Variable, word); own == catalogue.Check || own == catalogue.Bypass {
			meaning = own
		}
	case argument.Redirect:
		meaning = catalogue.Path
	case len(argument.Before) > 0 && IsNamedOption(argument.Before[len(argument.Before)-1]):
		option := argument.Before[len(argument.Before)-1]
		meaning = orSwitch(orPassword(meaning, option, word), option, word)
	case word.isWhole():
		meaning = orSwitch(meaning, call.SettingBefore(), word)
	}
	isProtective := shell.AnyFile(argument.Output, from.IsProtection) || meaning == catalogue.Path && from.IsProtection(word.Text)
	effects := when(isProtective, SetsPrivilege)
	if meaning == catalogue.Script {
		from.trail.output = argument.Output
		return append(effects, from.command(meaning, word)...)
	}
	return from.withOutput(from.handedToShell(append(effects, from.argumentAs(meaning, call, argument, word)...), argument), call, argument)
}

func (from Supplier) argumentAs(meaning catalogue.Meaning, call catalogue.Call, argument shell.Argument, word Stretch) []Effect {
	name, _, assigns := strings.Cut(word.before(), "=")
	switch {
	case extendsPairs(word) && !onlyPrints(argument.Before):
		return []Effect{AddsSetting}
	case meaning == catalogue.Environment && assigns && IsPlain(name) && catalogue.Key(name) == catalogue.Message:
		return []Effect{OneValue}
	case meaning == catalogue.Environment:
		meaning = catalogue.Code
	case meaning == catalogue.Command:
		return append(from.text(catalogue.NoMeaning, word), program(word)...)
	case meaning == catalogue.NamedImage && (strings.HasPrefix(word.after(), "=") || IsPlain(word.Text)):
		meaning = catalogue.NoMeaning
	case meaning == catalogue.NamedImage:
		meaning = catalogue.Image
	case (meaning == catalogue.RemotePath || meaning == catalogue.Address) && call.IsKnown() && isInLogin(word):
		meaning = catalogue.Privilege
	case meaning == catalogue.RemotePath:
		meaning = partOfRemotePath(word)
	case meaning == catalogue.Address && slices.Contains(call.Words, "ssh") && forwarding().MatchString(word.Text):
		return from.inForwarding(word)
	case meaning == catalogue.Code && from.mayBreakCode(call, word):
		return []Effect{AddsSyntax}
	case meaning == catalogue.Code && picksLines(call, word.before()):
		return nil
	case meaning == catalogue.Message:
		return []Effect{OneValue}
	case IsSwitch(word.Text) && isAddress(meaning):
		meaning = catalogue.Code
	case isPath(word.value().before()) && meaning == catalogue.Privilege:
		// It is the file that chown or chmod is given.
		meaning = catalogue.Path
	}
	effects := from.text(meaning, word)
	if meaning == catalogue.Code && IsPlain(word.supplied()) {
		if delimiter := substitution().FindStringSubmatch(word.before()); delimiter != nil {
			replacement := word.within(strings.Join(delimiter[1:], ""))
			pattern := word.Text[:word.Start-replacement.Start]
			effects = slices.Concat(effects, WithoutReasons(from.file(NoFormat, replacement)), from.Replacing(pattern, replacement))
		}
	}
	if meaning == catalogue.Code || meaning.IsOpen() {
		effects = slices.Concat(effects, from.underOwnKey(meaning, word), from.afterOption(word), from.Beside(settingOfValue(argument.Before, word), word))
	}
	isValue := (word.value().isWhole() || from.trail.isExpanded) && meaning != catalogue.Code && meaning != catalogue.Options && meaning != catalogue.Path
	return append(effects, when(isValue && len(argument.Before)+len(argument.Variable) > 0, OneValue)...)
}

// keyInMap finds a key that ends some text, as in JSON or a header. A port or a tag follows its colon with no blank or quote.
var keyInMap = lazy.Regexp(`(?:^|[{,])\s*(?:["'][\w.-]+["']\s*:|[\w.-]+:[ "'])\s*(?:\[[^\]]*)?["']?$`)

var pairAtEnd = lazy.Regexp(labelledPair + `$`)

// isValueInMap is true of a stretch in a value of one word, and not in a sentence.
func isValueInMap(s Stretch) bool {
	word := s.word()
	rest := strings.TrimLeft(s.after()[len(word.after()):], " ")
	endsValue, lead := rest == "" || strings.ContainsAny(rest[:1], "\"',]}\n"), s.leadOf(word.value())
	return endsValue && keyInMap().MatchString(s.leadOf(word)) || pairedName().MatchString(lead) || pairAtEnd().MatchString(lead)
}

// underOwnKey judges a stretch by a key that its own word has before it.
func (from Supplier) underOwnKey(meaning catalogue.Meaning, word Stretch) (effects []Effect) {
	name, _, assigns := strings.Cut(word.before(), "=")
	isLaterField := strings.Contains(word.before(), "&") && assignedKey(word) != ""
	switch {
	case !assigns:
	case meaning == catalogue.Code && IsPlain(name) && isPlainPath(word.supplied()) && !isLaterField:
		// The option that takes code for one program takes a variable for another, as -e does.
		effects = from.text(orSwitch(catalogue.Key(name), name, word), word)
	default:
		// It may set something by name further on, as a form or a script of sed does.
		effects, _ = from.under(assignedKey(word), word.cut(word.Start, word.End+strings.IndexAny(word.after()+" ", wordSeparators+"&")))
		if !IsPlain(word.supplied()) {
			effects = WithoutReasons(effects)
		}
	}
	if IsPlain(word.supplied()) && isValueInMap(word) {
		effects = append(effects, WithoutReasons(from.file(JSON, word))...)
	}
	return effects
}

// isInLogin is true of a stretch in the account of a word such as deploy@web1.
func isInLogin(word Stretch) bool {
	rest, _, isLogin := strings.Cut(word.after(), "@")
	return isLogin && !strings.ContainsAny(word.before()+rest, "/:=@")
}

// picksLines is true of a stretch in the pattern that starts a script of sed or awk, which is no path.
func picksLines(call catalogue.Call, lead string) bool {
	return isOneOf(call.Name(), "sed awk gawk") && strings.LastIndexByte(lead, '/') == 0 &&
		!slices.ContainsFunc(call.Arguments(), func(word string) bool { return !IsOption(word) || word == "-f" })
}

// onlyPrints is true of a command such as echo.
func onlyPrints(words []string) bool {
	return catalogue.Call{Words: words}.Argument("", false) == catalogue.Message && !strings.HasPrefix(words[len(words)-1], "-")
}
