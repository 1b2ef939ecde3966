package evidence

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/vars"
)

// lookup judges the terms of one call.
func (t *Trace) lookup(call vars.Lookup) {
	if supplied := call.Plugin.AllMarks().Overrides(); len(supplied) > 0 {
		t.arrive(call.Site, supplied, arrival{sink: Shell, effect: Effect(shell.NamesProgram), subject: "lookup", reading: call.Reading.Holding(call.Plugin)})
		return
	}
	for _, name := range call.Plugin.Alternatives() {
		plugin := catalogue.Lookup("pipe")
		if name.Known() {
			plugin = catalogue.Lookup(name.Str())
		}
		subject := "lookup('" + plugin.Name + "')"
		for _, term := range call.Terms {
			switch reading := call.Reading.Holding(term); {
			case plugin.Is(catalogue.RunsTerms):
				t.suppliedCommand(call.Site, reading, shell.Script, subject, nil)
				t.hostCommand(call.Site, reading, shell.Script, subject)
			case plugin.Is(catalogue.OpensFiles) || plugin.Name == "file" || plugin.Name == "template":
				t.hostPath(call.Site, reading, subject)
				if picksKeyFile(term) {
					like := arrival{sink: SecretDelivery, effect: Decides, subject: subject, reading: reading}
					like.Note(call.Doubted(), "reached-only-in-doubt")
					t.claims(call.Site, term.Marks, like)
				}
			case plugin.Is(catalogue.NamesVariable) && namesOutright(term):
				t.arrive(call.Site, term.AllMarks().Overrides(), arrival{sink: Evaluation, effect: NamesLookup, subject: subject, reading: reading})
			}
		}
	}
}

// namesOutright is false where the repo writes part of the name, as in lookup('vars', 'port_' ~ env):
// that is a choice among the repo's own names.
func namesOutright(term *value.Value) bool {
	return slices.ContainsFunc(term.Alternatives(), func(one *value.Value) bool {
		return !slices.ContainsFunc(one.TextParts(), func(part value.Part) bool {
			return len(part.Marks.Overrides()) == 0 && strings.Trim(part.Text, "_^$.* ") != ""
		})
	})
}

// bareWord is a version, a name or a path. It can call nothing, so it counts only where it is known to arrive.
var bareWord = lazy.Regexp(`^[\w./:@+-]*$`)

// reevaluated judges text that a template pastes into an expression.
func (t *Trace) reevaluated(pasted vars.Occurrence) {
	expression, task := pasted.Reading, pasted.Task
	subject := expression.Name
	if task != nil && task.Plugin().Parameter(subject).Meaning == catalogue.Expression {
		subject = task.Module
	}
	for _, one := range expression.Value.Alternatives() {
		one.Walk(func(made *value.Value) {
			if made.Kind != value.String && made.Known() {
				return
			}
			inQuotes := false
			for _, part := range made.TextParts() {
				text, supplied := overrideText(part, "")
				if !supplied {
					inQuotes = inQuotes != (strings.Count(text, "'")%2 == 1 || strings.Count(text, `"`)%2 == 1)
				} else if !evaluatesToItself(text, inQuotes) && (!part.Hole || !bareWord().MatchString(text)) {
					t.arrive(pasted.Site, part.Marks.Overrides(), arrival{
						sink: Evaluation, effect: EvaluatedAgain, subject: subject, reading: expression,
					})
				}
			}
		})
	}
}

func evaluatesToItself(text string, inQuotes bool) bool {
	if inQuotes {
		return !strings.ContainsAny(text, `'"\{}`)
	}
	text = strings.TrimSpace(text)
	_, err := strconv.ParseFloat(text, 64)
	return err == nil && strings.Trim(text, "0123456789.-") == "" || slices.Contains([]string{"", "true", "false", "True", "False"}, text)
}
