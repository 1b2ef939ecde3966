package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// withOutput follows an argument to where the output of its command goes.
func (from Supplier) withOutput(effects []Effect, call catalogue.Call, argument shell.Argument) []Effect {
	word := stretchOf(argument)
	if !call.Repeats() {
		// Any program may repeat an argument, after other text.
		from.trail.isUnsure = true
		return from.follow(effects, argument.Output, joined("x ", word.supplied(), ""))
	}
	before, text := call.Arguments(), word
	switch call.Name() {
	case "echo":
		for len(before) > 0 && IsOption(before[0]) {
			before = before[1:]
		}
		text = joined(strings.Join(append(slices.Clip(before), word.before()), " "), word.supplied(), strings.Join(append([]string{word.after()}, argument.After...), " "))
	case "printf":
		if len(before) > 1 && before[0] == "-v" {
			return from.withUses(effects, shell.Variable{Name: before[1]}, formatted(before[2:], word))
		}
		text = formatted(before, word)
	case "basename":
		text = word.within("/")
	}
	isVerbatim := call.Name() == "printf" && len(before) > 0 && !strings.Contains(before[0], "%b") && before[0] != "--"
	if strings.Contains(word.supplied(), `\`) && len(argument.Output) > 0 && !isVerbatim {
		// An escape may be printed as any character.
		effects = WithoutReasons(effects)
	}
	withBreaks := strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace
	return from.follow(effects, argument.Output, joined(withBreaks(text.before()), text.supplied(), withBreaks(text.after())))
}

var formatVerb = lazy.Regexp(`%[-\d.]*[a-z]`)

// formatted gives what printf makes of an argument. before has the format, and the arguments that come earlier.
func formatted(before []string, word Stretch) Stretch {
	if len(before) > 0 && before[0] == "--" {
		before = before[1:]
	}
	if len(before) == 0 || !formatVerb().MatchString(before[0]) {
		return word
	}
	pieces, verbs := formatVerb().Split(before[0], -1), formatVerb().FindAllString(before[0], -1)
	// The format is used again for further arguments.
	earlier := before[len(before)-(len(before)-1)%len(verbs):]
	lead, supplied := pieces[0], word.supplied()
	for i, argument := range earlier {
		lead += argument + pieces[i+1]
	}
	if verbs[len(earlier)] == "%q" && !IsPlain(supplied) {
		supplied = shell.Use{}.Spell(supplied, true)
	}
	return joined(lead+word.before(), supplied, word.after()+strings.Join(pieces[len(earlier)+1:], "x"))
}
