package landing

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Parameter is In for a value that the scripts of PowerShell get under a name.
func (from Supplier) Parameter(name string, scripts []string, s Stretch) []Effect {
	return from.finish(from.withForeignUses(append(from.text(catalogue.OneValue, s), OneValue), name, false, scripts, s), s)
}

// foreignArgument is argument for PowerShell, where the word may set a variable of the scripts.
func (from Supplier) foreignArgument(argument shell.Argument, scripts []string) []Effect {
	effects := append(from.argument(argument), from.besideForeignName(argument)...)
	switch {
	case argument.Variable != "":
		return from.withForeignUses(effects, argument.Variable, false, scripts, stretchOf(argument))
	case slices.Equal(argument.Before, []string{"&"}), slices.Equal(argument.Before, []string{"."}):
		return append(withoutOneValue(effects), program(stretchOf(argument))...)
	}
	return effects
}

// beforeForeignValue finds what Windows writes before a parameter's value, as in -Force:$true and /user:NAME.
var beforeForeignValue = lazy.Regexp(`^(?:[-/](\w+):)?\$?$`)

// besideForeignName is Beside for the name of such a parameter, or of an entry in a hash table.
func (from Supplier) besideForeignName(argument shell.Argument) []Effect {
	word, last := stretchOf(argument), len(argument.Before)-1
	lead, value := beforeForeignValue().FindStringSubmatch(word.before()), word.cut(word.Start, len(word.Text))
	switch {
	case lead == nil || last < 0:
		return nil
	case lead[1] != "":
		return from.Beside(lead[1], value)
	case last > 0 && argument.Before[last] == "=":
		return from.Beside(argument.Before[last-1], value)
	case lead[0] == "$" && IsNamedOption(argument.Before[last]):
		return from.Beside(argument.Before[last], value)
	}
	return nil
}

// withForeignUses is withUses for PowerShell, which never splits or reads again what a variable holds.
func (from Supplier) withForeignUses(effects []Effect, name string, ofEnvironment bool, scripts []string, value Stretch) []Effect {
	if name == "" || !from.trail.takes(shell.Variable{Name: strings.ToLower(name)}) {
		return effects
	}
	from.trail.isExpanded = true
	for _, script := range scripts {
		for _, use := range shell.ForeignUsesOf(name, script, ofEnvironment) {
			if !from.trail.step() {
				return append(WithoutReasons(effects), AddsSyntax, NamesProgram)
			}
			word := joined(use.Text[:use.Start]+value.before(), value.supplied(), value.after()+use.Text[use.End:])
			earlier := slices.Clone(effects)
			if effects = from.merged(effects, from.foreignArgument(word.asArgument(use), scripts), true); isWorse(effects, earlier, value) {
				from.noteCommand(use.Before)
			}
		}
	}
	return effects
}
