package flow

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// lookup judges the terms of one call.
func (t *tracer) lookup(s *resolve.Scope, call jinja.LookupCall, caller *resolve.Reading) {
	plugin := playbook.BaseName(call.Plugin.Text)
	as := func(v *value.Value) *resolve.Reading {
		reading := *caller
		reading.Value = v
		return &reading
	}
	if supplied := overridesIn(call.Plugin).Flowing(); len(supplied) > 0 {
		t.land(s, supplied, landing{sink: facts.Shell, effect: facts.NamesProgram, subject: "lookup", reading: as(call.Plugin)})
		return
	}
	subject := "lookup('" + plugin + "')"
	terms := call.Terms
	if file := call.Options.Get("file"); file != nil && slices.Contains(pathLookups, plugin) {
		terms = append(slices.Clip(terms), file)
	}
	for _, term := range terms {
		if plugin == "csvfile" || plugin == "ini" {
			term = inlineFile(term)
		}
		switch {
		case slices.Contains(commandLookups, plugin):
			t.suppliedCommand(s, as(term), shell.Script, subject, nil)
			t.hostCommand(s, as(term), shell.Script, subject)
		case slices.Contains(namingLookups, plugin) && namesOutright(term):
			t.land(s, overridesIn(term).Flowing(), landing{sink: facts.Evaluation, effect: facts.NamesLookup, subject: subject, reading: as(term)})
		case slices.Contains(pathLookups, plugin) && s.Escapes(term, s.SearchDirs("files")):
			t.escapes(s, as(term))
		}
	}
}

// inlineFile is what follows "file=" in a term, or else the whole term.
func inlineFile(term *value.Value) *value.Value {
	parts := term.TextParts()
	for i, part := range parts {
		if _, path, ok := strings.Cut(part.Text, "file="); ok {
			rest := *term
			rest.Parts = append([]value.Part{{Text: path, Marks: part.Marks}}, parts[i+1:]...)
			return &rest
		}
	}
	return term
}

// namesOutright is false where the repo writes part of the name, as in lookup('vars', 'port_' ~ env):
// that is a choice among the repo's own names.
func namesOutright(term *value.Value) bool {
	return slices.ContainsFunc(term.Alternatives(), func(one *value.Value) bool {
		return !slices.ContainsFunc(one.TextParts(), func(part value.Part) bool {
			return len(part.Marks.From(value.FromOverride).Flowing()) == 0 && strings.Trim(part.Text, "_^$.* ") != ""
		})
	})
}

// expressions evaluates the conditions that the resolver has no need of, so that their hooks are called.
func (t *tracer) expressions(s *resolve.Scope) {
	for _, keyword := range resolve.ExpressionKeywords[1:] {
		for _, written := range playbook.AsList(s.Task.Keywords.Get(keyword)) {
			s.Expression(keyword, written)
		}
	}
	name := resolve.ExpressionArguments[s.Task.Module]
	for _, written := range playbook.AsList(s.Task.Args.Get(name)) {
		s.Expression(name, written)
	}
}

// bareWord is a version, a name or a path. It can call nothing, so it counts only where it is known to arrive.
var bareWord = lazy.Regexp(`^[\w./:@+-]*$`)

// reevaluated judges text that a template pastes into an expression.
func (t *tracer) reevaluated(s *resolve.Scope, expression *resolve.Reading) {
	subject := expression.Name
	if s.Task != nil && resolve.ExpressionArguments[s.Task.Module] == subject {
		subject = s.Task.Module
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
					t.land(s, part.Marks.From(value.FromOverride).Flowing(), landing{
						sink: facts.Evaluation, effect: facts.EvaluatedAgain, subject: subject, reading: expression,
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
