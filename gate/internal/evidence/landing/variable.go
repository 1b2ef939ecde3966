package landing

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/evidence/shell"
)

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
	if !from.trail.takes(variable) {
		return effects
	}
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
	scope := cmp.Or(argument.Scope, from.trail.scope)
	variable := scope.Variable(argument.Variable)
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
	case argument.Before[0] == "set":
		variable.Function, variable.Earlier = scope.Function, argument.Before[max(slices.Index(argument.Before, "--"), 0)+1:]
	default:
		variable.Function, variable.Earlier = argument.Before[0], argument.Before[1:]
		from.trail = from.trail.calling(variable.Function, argument.Output)
	}
	return from.withUses(effects, variable, stretchOf(argument))
}
