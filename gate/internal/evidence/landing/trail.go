package landing

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/source"
)

// trail is how a stretch came to a command, through the variables and pipes of scripts.
type trail struct {
	frame
	// output is where that of the text at hand goes. isPart says that the text is one command of a script on the trail.
	output []*shell.Destination
	isPart bool
	scope  shell.Scope
	// isExpanded says that a shell has filled the stretch in, and reads it no more.
	isExpanded bool
	// isUnsure says that other text may be what arrives, so that it only counts where it would be run as code.
	isUnsure bool
	// steps counts the destinations that were judged for the stretch, on any trail.
	steps *int
}

// frame is the part of a trail that holds until a function or a script returns.
type frame struct {
	scripts   []*enclosingScript
	variables []shell.Variable
	// started has the scripts that a command on the trail started.
	started []string
	// returnsTo is where the output of the latest call goes, and caller the frame in which that is.
	returnsTo []*shell.Destination
	caller    *frame
}

type enclosingScript struct {
	text    string
	outputs shell.Outputs
	// followed has the values whose uses in it were judged, on any trail.
	followed map[followedValue]bool
}

type followedValue struct {
	variable string
	value    Stretch
	isUnsure bool
}

func (t trail) entering(script string) trail {
	if !t.isPart {
		t.scope = shell.Scope{}
		t.scripts = append(slices.Clip(t.scripts), &enclosingScript{script, shell.Outputs{"": t.output}, map[followedValue]bool{}})
	}
	t.isPart = false
	return t
}

// inner starts the frame of a call, with no script in it yet.
func (f frame) inner(output []*shell.Destination) frame {
	return frame{variables: f.variables, started: f.started, returnsTo: output, caller: &f}
}

// of is the frame that a destination is in.
func (f frame) of(destination *shell.Destination) frame {
	if slices.Contains(f.returnsTo, destination) {
		return f.caller.of(destination)
	}
	return f
}

// calling keeps the scripts that define a function, whose output then goes where that of one call does.
func (t trail) calling(function string, output []*shell.Destination) trail {
	t.frame = t.inner(output)
	for _, script := range t.caller.scripts {
		if shell.Defines(script.text, function) {
			outputs := maps.Clone(script.outputs)
			outputs[function] = output
			t.scripts = append(t.scripts, &enclosingScript{script.text, outputs, map[followedValue]bool{}})
		}
	}
	return t
}

func (f frame) defines(function string) bool {
	return slices.ContainsFunc(f.scripts, func(script *enclosingScript) bool { return shell.Defines(script.text, function) })
}

// passesOver is true of plain words that may not even arrive. They add no syntax.
func (t trail) passesOver(value Stretch) bool {
	return t.isUnsure && (IsPlain(value.supplied()) || isPlainPath(value.supplied()))
}

// mayBreakCode is true of text that may not even arrive, but has the syntax of a query or a program. No program prints back a password.
func (from Supplier) mayBreakCode(call catalogue.Call, value Stretch) bool {
	return from.trail.isUnsure && !from.Secret && call.RunsCode() && strings.ContainsAny(value.supplied(), "\n;&|$`<>'\"\\(){}")
}

// takes adds a variable, and is false if the trail already leads through it.
func (t *trail) takes(variable shell.Variable) bool {
	if slices.ContainsFunc(t.variables, variable.Is) {
		return false
	}
	t.variables = append(slices.Clip(t.variables), variable)
	return true
}

// step counts a destination, and is false past the cap.
func (t *trail) step() bool {
	if t.steps == nil {
		t.steps = new(int)
	}
	*t.steps++
	return *t.steps <= source.ShellUses.Max
}

// follow adds to the effects of a value those that it has at each destination.
func (from Supplier) follow(effects []Effect, destinations []*shell.Destination, value Stretch) []Effect {
	for _, one := range destinations {
		next := from
		if next.trail.output, next.trail.isUnsure = one.Next, from.trail.isUnsure || one.Unsure; next.trail.passesOver(value) {
			continue
		}
		if !from.trail.step() {
			return append(WithoutReasons(effects), AddsSyntax, NamesProgram)
		}
		next.trail.steps, next.trail.frame = from.trail.steps, from.trail.of(one)
		earlier := slices.Clone(effects)
		if effects = next.merged(effects, next.at(one, value), one.Use != nil); one.File == "" && isWorse(effects, earlier, value) {
			from.noteCommand(one.Command())
		}
	}
	return effects
}

// merged adds the effects at a destination to those of a value. isUse says that the destination is a word of a command.
func (from Supplier) merged(effects, there []Effect, isUse bool) []Effect {
	switch {
	case from.trail.isUnsure && (slices.Contains(there, AddsSyntax) || slices.Contains(there, NamesProgram)):
		return append(WithoutReasons(effects), AddsSyntax)
	case from.trail.isUnsure:
		return effects
	case slices.Contains(there, AddsSyntax):
		effects = WithoutReasons(effects)
	case from.Secret && isUse:
		// A variable is the right way to hand a password to any program.
		there = when(slices.Contains(there, NamesProgram), NamesProgram)
	case !slices.ContainsFunc(there, Effect.speaksFor):
		effects = withoutOneValue(effects)
	}
	if !slices.Contains(there, NamesHosts) && (len(there) == 0 || len(WithoutReasons(slices.Clone(there))) > 0) {
		// The name of a host is any other word where none is wanted.
		effects = slices.DeleteFunc(effects, func(effect Effect) bool { return effect == NamesHosts })
	}
	// What speaks for one destination says nothing of the others.
	return append(effects, slices.DeleteFunc(there, func(effect Effect) bool { return effect.speaksFor() || effect == NamesHosts })...)
}

// isWorse reports whether a destination has added an effect, or taken away a reason that the value needs.
func isWorse(effects, earlier []Effect, value Stretch) bool {
	isNew := func(effect Effect) bool { return !slices.Contains(earlier, effect) }
	return slices.ContainsFunc(effects, isNew) || len(effects) < len(earlier) && !IsPlain(value.supplied())
}

// noteCommand fills in HandedTo. A name that the catalogue lacks might be a secret.
func (from Supplier) noteCommand(words []string) {
	if from.HandedTo == nil || *from.HandedTo != "" {
		return
	}
	if call := callOf(shell.Argument{Before: words}); call.IsKnown() {
		*from.HandedTo = call.Name()
	} else {
		*from.HandedTo = "another command"
	}
}

func (from Supplier) at(destination *shell.Destination, value Stretch) []Effect {
	switch from.trail.scope = destination.Scope; {
	case destination.Slash != "" && strings.Contains(value.Text, "/"):
		value = Stretch{strings.ReplaceAll(value.Text, "/", destination.Slash), value.Start, value.End}
		return append(from.at(destination, value), when(IsPlain(value.supplied()), OneValue)...)
	case destination.Use != nil:
		from.trail.isPart, from.trail.isExpanded = true, true
		return from.script(value.inPlaceOf(*destination.Use, from.trail.isUnsure))
	case destination.File != "":
		return from.written(destination.File, value)
	}
	return from.input(destination.Reader, value)
}

// inPlaceOf gives the command of a use, with the value written out. keepWhole leaves aside that a shell splits it.
func (s Stretch) inPlaceOf(use shell.Use, keepWhole bool) Stretch {
	if _, rest, isNamed := strings.Cut(s.before(), "="); isNamed && use.DropsName {
		s = s.cut(s.Start-len(rest), len(s.Text))
	}
	keepWhole = keepWhole || onlyPrints([]string{use.Program})
	return joined(use.Before+use.Spell(s.before(), keepWhole), use.Spell(s.supplied(), keepWhole), use.Spell(strings.TrimRight(s.after(), "\n"), keepWhole)+use.After)
}
