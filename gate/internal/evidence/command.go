package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// hostileTexts stand for what a host may report. One of them breaks out of any quoting that is written by hand.
var hostileTexts = []string{"$(a)", "';a;'", `";a;"`}

// grammar says what supplied text does to one kind of command line.
type grammar func(shell.Text) []shell.Effect

// grammarOf returns the grammar of an argument, or nil if it is not run.
func grammarOf(step *plan.Step, module *catalogue.Plugin, arg string) grammar {
	usesShell := step.Arg("_uses_shell")
	switch meaning := module.Parameter(arg).Meaning; {
	case meaning == catalogue.Script || meaning == catalogue.LocalScript,
		meaning == catalogue.Command && usesShell != nil && vars.FlagOf(usesShell.Value) != vars.No:
		return shell.Script
	case meaning == catalogue.LikelyScript:
		// It may as well be the name of an action.
		return func(line shell.Text) []shell.Effect {
			return slices.DeleteFunc(shell.Script(line), func(effect shell.Effect) bool { return effect == shell.NamesProgram })
		}
	case meaning == catalogue.ForeignScript:
		return shell.Foreign
	case meaning == catalogue.Command:
		return shell.Command
	default:
		return nil
	}
}

// commands judges the command lines of a step, for overrides and for what hosts supply.
func (t *Trace) commands(step *plan.Step) {
	modules := []*catalogue.Plugin{step.Plugin()}
	if name := step.Module; name != nil {
		t.arrive(step.Site, name.Value.AllMarks().Overrides(), arrival{
			sink: Shell, effect: Effect(shell.NamesProgram), subject: "action", reading: name,
			question: ask(step, &stepReader{name: "action", find: func(other *plan.Step) *vars.Reading { return other.Module }}, name),
		})
		modules = modulesNamed(name.Value)
	}
	for _, module := range modules {
		for _, arg := range step.Args {
			t.command(step, module, arg)
		}
		for _, table := range step.UnnamedArgs {
			// Arguments that are not known may be the command line.
			if judge := grammarOf(step, module, catalogue.FreeFormParameter); judge != nil {
				t.suppliedCommand(step.Site, table, judge, module.Name, nil)
			}
		}
	}
}

// modulesNamed is each module that a template may name. One that only a run can tell may be a shell.
func modulesNamed(name *value.Value) (modules []*catalogue.Plugin) {
	for _, one := range name.Alternatives() {
		if one.Known() {
			modules = append(modules, catalogue.Module(one.Str()))
		} else {
			modules = append(modules, catalogue.Module("shell"))
		}
	}
	return modules
}

func (t *Trace) command(step *plan.Step, module *catalogue.Plugin, line *vars.Reading) {
	judge := grammarOf(step, module, line.Name)
	if judge == nil {
		return
	}
	q := ask(step, argument(line.Name), line)
	t.suppliedCommand(step.Site, line, judge, module.Name, q)
	if expands := step.Arg("expand_argument_vars"); module.Is(catalogue.ExpandsVariables) && (expands == nil || vars.FlagOf(expands.Value) != vars.No) {
		t.suppliedCommand(step.Site, line.Holding(value.Concat(playbook.AsList(line.Value)...)), shell.Expanded, module.Name, q)
	}
	if script := step.Arg("stdin"); script != nil && readsScript(line.Value) {
		t.suppliedCommand(step.Site, script, shell.Script, module.Name, ask(step, argument("stdin"), script))
	}
	if step.OnControlNode {
		t.hostCommand(step.Site, line, judge, module.Name)
	}
}

// suppliedCommand compares a command line with and without each override's text.
func (t *Trace) suppliedCommand(site vars.Site, reading *vars.Reading, judge grammar, subject string, q *question) {
	for _, line := range reading.Value.Alternatives() {
		supplied := line.AllMarks().Overrides()
		if len(supplied) == 0 {
			continue
		}
		record := func(marks value.Marks, effects []shell.Effect) {
			for _, effect := range effects {
				like := arrival{sink: Shell, effect: Effect(effect), subject: subject, reading: reading, question: q}
				like.Note(effect == shell.NamesProgram && isUnworkable(line), "command-fails")
				t.arrive(site, marks, like)
			}
		}
		names := slices.Sorted(slices.Values(supplied.Names()))
		var explained []shell.Effect
		for _, name := range names {
			own := supplied.Where(func(mark value.Mark) bool { return mark.Origin.Name == name })
			effects := effectsOn(line, judge, false, func(part value.Part) (string, bool) { return overrideText(part, name) })
			record(own, effects)
			explained = append(explained, effects...)
		}
		if len(names) > 1 {
			// Two values may do together what neither does alone.
			together := effectsOn(line, judge, false, func(part value.Part) (string, bool) { return overrideText(part, "") })
			record(supplied, slices.DeleteFunc(together, func(effect shell.Effect) bool { return slices.Contains(explained, effect) }))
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
	marks := part.Marks.Overrides()
	own := marks.Where(func(mark value.Mark) bool { return name == "" || mark.Origin.Name == name })
	switch {
	case len(own) > 0 && part.Hole:
		return own.Supplied(), true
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

func effectsOn(line *value.Value, judge grammar, hereOnly bool, spell speller) []shell.Effect {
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

// PlayIsLocal is the circumstance of a command that runs on the control node because its whole play does.
const PlayIsLocal = "play-is-local"

// hostCommand finds what a host could make of a command that runs on the control node.
func (t *Trace) hostCommand(site vars.Site, reading *vars.Reading, judge grammar, subject string) {
	for _, line := range reading.Value.Alternatives() {
		for _, mark := range hostMarks(line.AllMarks()) {
			if slices.ContainsFunc(hostileTexts, func(hostile string) bool { return breaksOut(line, judge, mark, hostile) }) {
				like := arrival{sink: ControllerShell, effect: Unquoted, subject: subject, reading: reading}
				if runsWherePlayDoes(site, reading) {
					like.Note(true, PlayIsLocal)
					like.Note(t.takesAnyHost(site.Play), "play-takes-any-host")
				}
				t.arrive(site, value.Marks{mark}, like)
			}
		}
	}
}

// runsWherePlayDoes is true of a task's own command that is on the control node only because that is a host of its play.
func runsWherePlayDoes(site vars.Site, reading *vars.Reading) bool {
	return site.Task != nil && site.Task.Arg(reading.Name) != nil && site.Keyword("delegate_to") == nil && site.Keyword("connection") == nil
}

// takesAnyHost is true where an audit cannot tell which hosts a play is for, and so takes every one.
func (t *Trace) takesAnyHost(of *playbook.Play) bool {
	return t.plan.Lenient && slices.ContainsFunc(t.plan.Plays, func(play *plan.Play) bool { return play.Play == of && play.Pattern.Value.Missing() != nil })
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
	return slices.ContainsFunc(effects, func(effect shell.Effect) bool {
		return effect == shell.AddsCommand || effect == shell.AddsExpansion || effect == shell.BreaksQuoting ||
			effect == shell.NamesProgram && !isUnworkable(line)
	})
}

func readsScript(command *value.Value) bool {
	return slices.ContainsFunc(command.Alternatives(), func(one *value.Value) bool {
		return shell.ReadsScript(one.Spelt(shell.Unknown))
	})
}
