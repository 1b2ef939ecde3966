package flow

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// hostileTexts stand for what a host may report. One of them breaks out of any quoting that is written by hand.
var hostileTexts = []string{"$(a)", "';a;'", `";a;"`}

func runsCommand(task *playbook.Task) bool {
	return slices.ContainsFunc(commandModules[playbook.BaseName(task.Module)], func(sink commandSink) bool {
		return task.ArgsTemplate != nil || task.Arg(sink.args...) != nil
	})
}

// commands judges the command lines of a task, for overrides and for what hosts supply.
func (t *tracer) commands(s *resolve.Scope, overridden, fromHosts bool) {
	module := playbook.BaseName(s.Task.Module)
	if written := s.Task.ModuleTemplate; written != nil && overridden {
		t.moduleName(s, written)
	}
	for _, sink := range commandModules[module] {
		if !overridden && (!runsCommand(s.Task) || !s.RunsOnControlNode()) {
			continue
		}
		read := argument(sink.args...)
		reading := read(s)
		if reading == nil {
			continue
		}
		t.suppliedCommand(s, reading, sink.grammar, module, ask(s, atTask, sink.args[0], read, reading))
		t.passwordInText(s, reading)
		if script := s.Arg("stdin"); script != nil && reading.Value.Known() && shell.ReadsScript(reading.Value.Str()) {
			t.suppliedCommand(s, script, shell.Script, module, ask(s, atTask, "stdin", argument("stdin"), script))
		}
		if fromHosts && len(hostMarks(reading.Value.AllMarks())) > 0 && s.RunsOnControlNode() {
			t.hostCommand(s, reading, sink.grammar, module)
		}
	}
}

func (t *tracer) moduleName(s *resolve.Scope, written *value.Value) {
	read := func(s *resolve.Scope) *resolve.Reading { return s.Evaluate("action", written) }
	reading := read(s)
	t.land(s, overridesIn(reading.Value).Flowing(), landing{
		sink: facts.Shell, effect: facts.NamesProgram, subject: "action", reading: reading, question: ask(s, atTask, "action", read, reading),
	})
	// The module is whatever the repo's own variables make it, and may be a shell.
	for _, one := range reading.Value.Alternatives() {
		for _, sink := range commandModules[playbook.BaseName(one.Text)] {
			if line := s.Arg(sink.args...); line != nil {
				t.suppliedCommand(s, line, sink.grammar, playbook.BaseName(one.Text), nil)
			}
		}
	}
}

// suppliedCommand compares a command line with and without each override's text.
func (t *tracer) suppliedCommand(s *resolve.Scope, reading *resolve.Reading, judge grammar, subject string, q *question) {
	for _, line := range reading.Value.Alternatives() {
		supplied := overridesIn(line).Flowing()
		if len(supplied) == 0 {
			continue
		}
		record := func(marks value.Marks, effects []facts.Effect) {
			for _, effect := range effects {
				if effect != facts.NamesProgram || !isUnworkable(line) {
					t.land(s, marks, landing{sink: facts.Shell, effect: effect, subject: subject, reading: reading, question: q})
				}
			}
		}
		names := overrideNames(supplied)
		slices.Sort(names)
		names = slices.Compact(names)
		var explained []facts.Effect
		for _, name := range names {
			own := supplied.Where(func(mark value.Mark) bool { return mark.Origin.Name == name })
			effects := effectsOn(line, judge, false, func(part value.Part) (string, bool) { return overrideText(part, name) })
			record(own, effects)
			explained = append(explained, effects...)
		}
		if len(names) > 1 {
			// Two values may do together what neither does alone.
			together := effectsOn(line, judge, false, func(part value.Part) (string, bool) { return overrideText(part, "") })
			record(supplied, slices.DeleteFunc(together, func(effect facts.Effect) bool { return slices.Contains(explained, effect) }))
		}
	}
}

// isUnworkable is true of a command of which nothing can be worked out, so that any text in it would seem to be the program.
func isUnworkable(line *value.Value) bool {
	return line.Kind > value.Unknown && len(line.TextParts()) == 1
}

// speller gives the text of one stretch of a command, and whether it is the supplied text under study.
type speller func(value.Part) (text string, supplied bool)

// overrideText studies the override name, or every one if name is empty. The others get a plain word.
func overrideText(part value.Part, name string) (string, bool) {
	marks := part.Marks.From(value.FromOverride).Flowing()
	own := marks.Where(func(mark value.Mark) bool { return name == "" || mark.Origin.Name == name })
	switch {
	case len(own) > 0 && part.Hole:
		return resolve.SuppliedText(own), true
	case len(own) > 0:
		return part.Text, true
	case part.Hole:
		return shell.Unknown, false
	case len(marks) > 0 && strings.Trim(part.Text, plainCharacters) != "":
		return "x", false
	}
	return part.Text, false
}

const plainCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:@+, "

func effectsOn(line *value.Value, judge grammar, hereOnly bool, spell speller) []facts.Effect {
	text := func(v *value.Value) shell.Text {
		spelt := shell.Text{HereOnly: hereOnly}
		for _, part := range v.TextParts() {
			spelt.Add(spell(part))
		}
		return spelt
	}
	if line.Kind != value.List {
		return judge(text(line))
	}
	argv := make([]shell.Text, len(line.Items))
	for i, item := range line.Items {
		argv[i] = text(item)
	}
	return shell.Argv(argv)
}

// hostMarks are those of text that a managed host supplies.
func hostMarks(marks value.Marks) value.Marks {
	return marks.Where(func(mark value.Mark) bool {
		origin := mark.Origin
		return (origin.Kind == value.FromFact || origin.Kind == value.FromResult) && !origin.Local && (mark.Via == value.Text || mark.Via == value.Quoted)
	})
}

// hostCommand finds what a host could make of a command that runs on the control node.
func (t *tracer) hostCommand(s *resolve.Scope, reading *resolve.Reading, judge grammar, subject string) {
	for _, line := range reading.Value.Alternatives() {
		for _, mark := range hostMarks(line.AllMarks()) {
			if slices.ContainsFunc(hostileTexts, func(hostile string) bool { return breaksOut(line, judge, mark, hostile) }) {
				t.land(s, value.Marks{mark}, landing{sink: facts.ControllerShell, effect: facts.Unquoted, subject: subject, reading: reading})
			}
		}
	}
}

func breaksOut(line *value.Value, judge grammar, mark value.Mark, hostile string) bool {
	if mark.Via == value.Quoted {
		hostile = "'" + strings.ReplaceAll(hostile, "'", `'"'"'`) + "'"
	}
	effects := effectsOn(line, judge, true, func(part value.Part) (string, bool) {
		switch {
		case part.Hole && slices.Contains(part.Marks, mark):
			return hostile, true
		case part.Hole:
			return "x", false
		}
		return part.Text, false
	})
	return slices.ContainsFunc(effects, func(effect facts.Effect) bool {
		return effect == facts.AddsCommand || effect == facts.AddsExpansion || effect == facts.BreaksQuoting ||
			effect == facts.NamesProgram && !isUnworkable(line)
	})
}
