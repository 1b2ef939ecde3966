package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// To flush a firewall or remove a file of rules takes protection away. It is also how work that sets protection up often begins,
// so it matters whether the same override starts any such work.

// clearings find the ways in which a step does so.
var clearings = []*stepReader{
	{name: "clearing argument", find: clearingArgument}, {name: "removal", find: removal},
	{name: "clearing command", find: clearingCommand}, {name: "opening line", find: openingLine}, {name: "disabling name", find: disablingName},
	{name: "kernel setting", find: openingKernelSetting},
}

func clearingArgument(step *plan.Step) *vars.Reading {
	for _, given := range step.Plugin().ClearsWith {
		if arg := step.Arg(given.Parameter); arg != nil && isSetTo(arg.Value, given.Value) {
			return arg
		}
	}
	return nil
}

// removal is the argument by which a step deletes a file that protects, or a rule that forbids. A file that grants rights is neither.
func removal(step *plan.Step) *vars.Reading {
	state, deletes := step.Arg("state"), step.Arg("delete")
	isAbsent := slices.Contains(spellings(state), "absent")
	switch module := step.Plugin(); {
	case isAbsent && module.Is(catalogue.Contentless):
		if file := step.Arg("dest", "path"); slices.ContainsFunc(spellings(file), onlyProtects) {
			return file
		}
	case !module.Is(catalogue.Protects):
	case isAbsent && forbids(step):
		return state
	case deletes != nil && vars.FlagOf(deletes.Value) == vars.Yes && forbids(step):
		return deletes
	}
	return nil
}

func onlyProtects(file string) bool {
	return protectsHost(file) && landing.FormatOf("", file) != landing.Keys && !says(file, "sudoers", "allow")
}

func clearingCommand(step *plan.Step) *vars.Reading {
	return commandThat(step, func(script string) bool {
		return mentions(script, catalogue.MayClear) && slices.ContainsFunc(shell.Commands(script), catalogue.Clears)
	})
}

var settingOnLine = lazy.Regexp(`([A-Za-z][\w.-]*)(?: *= *["']?| +)(\w+)`)

// openingLine is a line for a file of the system that turns a protection off by its name, as SELINUX=disabled does, or that lets strangers in.
func openingLine(step *plan.Step) *vars.Reading {
	line := step.Arg("line", "replace", "block", "content")
	if line == nil || slices.Contains(spellings(step.Arg("state")), "absent") || !touchesProtection(step) {
		return nil
	}
	if !slices.ContainsFunc(strings.Split(strings.Join(spellings(line), "\n"), "\n"), opens) {
		return nil
	}
	return line
}

// onlyWritesOpening is true of a step that writes a line such as SELINUX=disabled, and does nothing else. To skip that loses nothing.
func onlyWritesOpening(step *plan.Step) bool {
	line := openingLine(step)
	if line == nil || line.Name != "line" || !line.Value.Known() || step.Arg("mode", "owner", "group") != nil {
		return false
	}
	// A longer key may say the opposite, as disable_audit does.
	name, word, _ := strings.Cut(line.Value.Str(), "=")
	return slices.Contains(protectiveWords, strings.ToLower(name)) && landing.IsPlain(word)
}

func opens(line string) bool {
	line, _, _ = strings.Cut(line, "#")
	return slices.ContainsFunc(settingOnLine().FindAllStringSubmatch(line, -1), func(setting []string) bool {
		key, word := setting[1], value.NewString(strings.ToLower(setting[2]))
		return (saysOff(word) || word.Text == "permissive") && isProtectiveSoftware(key) || vars.FlagOf(word) == vars.Yes && catalogue.AdmitsStrangers(key)
	})
}

var kernelSetting = lazy.Regexp(`\b((?:kernel|net|fs)\.[\w.]+) *= *["']?(\d+)`)

// openingKernelSetting is the argument by which a step turns off a protection of the kernel: as the module, in a command or on a line.
func openingKernelSetting(step *plan.Step) *vars.Reading {
	arg, isModule := step.Arg("line", "replace", "block", "content", catalogue.FreeFormParameter, "cmd"), step.Plugin().Name == "sysctl"
	if isModule {
		arg = step.Arg("value")
	}
	if arg == nil || slices.Contains(spellings(step.Arg("state")), "absent") {
		return nil
	}
	for line := range strings.Lines(strings.Join(spellings(arg), "\n")) {
		if line, _, _ = strings.Cut(line, "#"); isModule {
			line = strings.Join(spellings(step.Arg("name")), "") + "=" + line
		} else if step.Plugin().Is(catalogue.FreeForm) && !says(line, "sysctl") || says(line, "grep") {
			continue
		}
		if slices.ContainsFunc(kernelSetting().FindAllStringSubmatch(line, -1), func(set []string) bool { return catalogue.OpensKernel(set[1], set[2]) }) {
			return arg
		}
	}
	return nil
}

var disablingTitle = lazy.Regexp(`(?i)\b(?:disabl(?:e|ing)|deactivate|stop|turn off|flush) (?:the )?(\w+)`)

// disablingName is the name of a task that says it turns a protection off, in whatever way. To take one rule away may only close a port.
func disablingName(step *plan.Step) *vars.Reading {
	name := step.Task.Keywords.Get("name")
	if name == nil || step.Plugin().Is(catalogue.Bookkeeping) || step.Plugin().Is(catalogue.Unchanging) || says(name.Text, "rule", "port", "ports") {
		return nil
	}
	if found := disablingTitle().FindStringSubmatch(name.Text); found == nil || !saysPlainlyProtective(found[1]) {
		return nil
	}
	return &vars.Reading{Name: "name", Value: name, Pos: name.Pos}
}

func overridesDeciding(step *plan.Step) (marks value.Marks) {
	for _, guard := range step.Guards {
		marks = marks.Union(guard.Marks.From(value.FromOverride))
	}
	return marks
}

// findProtecting has the overrides on which some work hangs that puts protection in place.
func (t *Trace) findProtecting() []string {
	var all value.Marks
	for step := range t.plan.Described() {
		own := overridesDeciding(step)
		if len(own) == 0 || step.Doubted() || step.Frame.InHandler || step.Plugin().Is(catalogue.Bookkeeping) || step.Plugin().Is(catalogue.Unchanging) {
			continue
		}
		takesAway := func(read *stepReader) bool { return read.find(step) != nil }
		if t.protective.WorkOf(step) != "" && !slices.ContainsFunc(clearings, takesAway) && !slices.ContainsFunc(weakenings, takesAway) {
			all = all.Union(own)
		}
	}
	return all.Names()
}

// cleared records such a step that an override lets run. One in its arguments is judged as in any protective work.
func (t *Trace) cleared(step *plan.Step) {
	if len(overridesDeciding(step)) == 0 {
		return
	}
	for _, read := range clearings {
		arg := read.find(step)
		if arg == nil {
			continue
		}
		like := arrival{sink: Protection, effect: SwitchesOff, subject: quoteTask(step.Task), question: ask(step, read, arg), isAfterDigest: true}
		like.Note(step.Doubted(), "reached-only-in-doubt")
		for _, guard := range step.Guards {
			marks := guard.Marks.From(value.FromOverride)
			for _, name := range marks.Names() {
				one := like
				one.reading, one.guard = guard.Reading, guard
				one.Note(slices.Contains(t.protecting(), name), "sets-protection-up")
				t.arrive(step.Site, namedAs(name, marks), one)
			}
		}
	}
}
