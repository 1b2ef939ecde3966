package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

var falseWords = strings.Fields("false no off 0 n f")

// offSwitches returns the arguments by which the step could turn a protection off.
func offSwitches(step *plan.Step) []catalogue.OffSwitch {
	return slices.DeleteFunc(slices.Clone(step.Plugin().OffSwitches), func(off catalogue.OffSwitch) bool {
		return off.OfNamed && !slices.ContainsFunc(spellings(step.Arg("name")), isProtectiveSoftware)
	})
}

func isSetTo(v *value.Value, word string) bool {
	if !v.Known() {
		return false
	}
	text := strings.ToLower(v.Str())
	return text == word || word == "false" && slices.Contains(falseWords, text) || word == "true" && vars.FlagOf(v) == vars.Yes
}

// weakens reports whether the step surely turns a protection off.
func weakens(step *plan.Step) bool {
	arg := weakeningArgument(step)
	return arg != nil && arg.Value.Known()
}

// weakeningArgument returns the one by which the step may turn a protection off, if it does.
func weakeningArgument(step *plan.Step) *vars.Reading {
	for _, off := range offSwitches(step) {
		if arg := step.Arg(off.Parameter); arg != nil && slices.ContainsFunc(arg.Value.Alternatives(), func(one *value.Value) bool { return isSetTo(one, off.Value) }) {
			return arg
		}
	}
	return nil
}

// weakeningName returns the argument that names the protection which the step may stop, if it does.
func weakeningName(step *plan.Step) *vars.Reading {
	if weakeningArgument(step) == nil || !slices.ContainsFunc(offSwitches(step), func(off catalogue.OffSwitch) bool { return off.OfNamed }) {
		return nil
	}
	return step.Arg("name")
}

// weakeningCommand returns the step's command line, if that turns a protection off.
func weakeningCommand(step *plan.Step) *vars.Reading { return commandThat(step, turnsProtectionOff) }

func commandThat(step *plan.Step, does func(script string) bool) *vars.Reading {
	line := step.Arg(catalogue.FreeFormParameter, "cmd")
	if !step.Plugin().Is(catalogue.FreeForm) || !slices.ContainsFunc(spellings(line), does) {
		return nil
	}
	return line
}

func turnsProtectionOff(script string) bool {
	return mentions(script, func(program string) bool { return catalogue.ProgramOffSwitches(program) != nil }) &&
		slices.ContainsFunc(shell.Commands(script), isOffSwitch)
}

func isOffSwitch(words []string) bool {
	return slices.ContainsFunc(catalogue.ProgramOffSwitches(words[0]), func(off catalogue.OffSwitch) bool {
		return slices.ContainsFunc(words[1:], func(word string) bool { return strings.EqualFold(word, off.Value) }) &&
			(!off.OfNamed || slices.ContainsFunc(words[1:], isProtectiveSoftware))
	})
}

// onlyRunsOffSwitch is true of a step whose whole script is one command that turns a protection off. To skip that loses nothing.
func onlyRunsOffSwitch(step *plan.Step) bool {
	line := weakeningCommand(step)
	if line == nil || !line.Value.Known() {
		return false
	}
	commands := shell.Commands(line.Value.Str())
	// Among further operands, the word may be a comment or a name.
	return len(commands) == 1 && len(slices.DeleteFunc(slices.Clone(commands[0][1:]), landing.IsOption)) == 1
}

// weakenings find the ways in which a step turns a protection off.
var weakenings = []*stepReader{
	{name: "weakening", find: weakeningArgument}, {name: "weakening name", find: weakeningName}, {name: "weakening command", find: weakeningCommand},
}

// weakened records a step that an override makes turn a protection off, by an argument or by letting it run.
func (t *Trace) weakened(step *plan.Step) {
	for _, read := range weakenings {
		arg := read.find(step)
		if arg == nil {
			continue
		}
		like := arrival{sink: Protection, effect: SwitchesOff, subject: quoteTask(step.Task), reading: arg, question: ask(step, read, arg)}
		like.Note(step.Doubted(), "reached-only-in-doubt")
		t.arrive(step.Site, overridesIn(arg.Value), like)
		for _, guard := range step.Guards {
			like.reading, like.guard = guard.Reading, guard
			t.arrive(step.Site, guard.Marks.From(value.FromOverride), like)
		}
	}
}

// undone records protective work that an override makes take away what it would have put in place.
func (t *Trace) undone(step *plan.Step) {
	read := argument("state")
	if state := read.find(step); state != nil && isSwitch(state.Value.AllMarks()) && slices.Contains(spellings(state), "absent") {
		if work := t.protective.WorkOf(step); work != "" {
			t.arrive(step.Site, switchesIn(state.Value.AllMarks()), arrival{sink: Protection, effect: SwitchesOff, subject: work, reading: state, question: ask(step, read, state)})
		}
	}
}

// rehearsed records protective work that an override puts in check mode.
func (t *Trace) rehearsed(step *plan.Step) {
	read := keyword("check_mode")
	if reading := read.find(step); reading != nil && vars.FlagOf(reading.Value) != vars.No {
		if work := t.protective.WorkOf(step); work != "" {
			t.arrive(step.Site, overridesIn(reading.Value), arrival{
				sink: Protection, effect: SwitchesOff, subject: work, reading: reading, question: ask(step, read, reading),
			})
		}
	}
}
