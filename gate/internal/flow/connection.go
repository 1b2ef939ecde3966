package flow

import (
	"iter"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// surveyConnections notes which plugins the play's hosts use, and which of them -c would apply to.
func (t *tracer) surveyConnections(s *resolve.Scope) {
	needed := s.Run.Command.Has("--connection") ||
		slices.ContainsFunc(t.Walk.ExtraVars.Entries(), func(entry value.Entry) bool { return names.Class(entry.Key.Text) == names.Plugin })
	if !needed {
		return
	}
	s.Each(func(one *resolve.Scope) {
		connection := one.Read("ansible_connection")
		t.Plugins = append(t.Plugins, pluginsIn(connection.Value, t.Plugins)...)
		if winner := connection.Winner; winner.Maybe || winner.Level <= value.CommandLineOption && winner.Owner != "connection" {
			one.Each(func(host *resolve.Scope) {
				if !host.IsNamedAsControlNode() {
					t.onDefault = append(t.onDefault, host.Class())
				}
			})
		}
	})
}

// pluginsIn returns the plugins that a connection may be, other than known ones. "" stands for any.
func pluginsIn(connection *value.Value, known []string) []string {
	var plugins []string
	for _, one := range connection.Alternatives() {
		plugin := ""
		if one.Kind == value.String {
			plugin = playbook.BaseName(one.Text)
		}
		if !slices.Contains(known, plugin) {
			plugins = append(plugins, plugin)
		}
	}
	return plugins
}

// ReadByPlugin reports whether one of plugins reads the variable name.
func ReadByPlugin(name string, plugins []string) bool {
	return slices.ContainsFunc(names.Plugins(name), func(reader string) bool {
		_, reader, _ = strings.Cut(reader, ":")
		return slices.Contains(plugins, "") || slices.Contains(plugins, playbook.BaseName(reader))
	})
}

func variable(name string) sinkReader {
	return func(s *resolve.Scope) *resolve.Reading { return s.Read(name) }
}

// connectionVariables looks at each of Ansible's own variables that an override may reach, wherever it resolves anew.
func (t *tracer) connectionVariables(s *resolve.Scope, when moment) {
	for name := range t.overriddenConnections(s) {
		if t.once(s, "connection", name, true) {
			s.Each(func(one *resolve.Scope) { t.connection(one, when, name, name, variable(name)) })
		}
	}
}

func (t *tracer) overriddenConnections(s *resolve.Scope) iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(t.Overrides) == 0 {
			return
		}
		// A loop's item reaches whatever the task reads, which no definition shows.
		looped := s.Task != nil && s.Task.Loop != nil && s.Dependence().OnOverride()
		for _, name := range s.Run.ConnectionVariables() {
			if (s.Run.VariableDependence(name).OnOverride() || looped) && !yield(name) {
				return
			}
		}
	}
}

func (t *tracer) connectionKeywords(s *resolve.Scope) {
	for _, keyword := range connectionKeywords {
		written := s.Keyword(keyword.name)
		if written == nil || written.Kind != value.String || !strings.Contains(written.Text, "{") {
			continue
		}
		outranked := slices.ContainsFunc(keyword.variables, func(name string) bool {
			winner := s.Raw(name).Winner
			return winner != nil && winner.Level > value.CommandLineOption && !winner.Maybe
		})
		if !outranked {
			t.connection(s, momentOf(s), keyword.name, keyword.name, func(s *resolve.Scope) *resolve.Reading { return s.Evaluate(keyword.name, written) })
		}
	}
}

// connection judges one setting. sink tells the question from others about the same setting at this site.
func (t *tracer) connection(s *resolve.Scope, when moment, setting, sink string, read sinkReader) {
	reading := read(s)
	if reading == nil {
		return
	}
	// An override of the setting itself is for connection-override to judge. What its template brings in is not.
	marks := overridesIn(reading.Value).Where(func(mark value.Mark) bool { return mark.Origin.Name != setting || !reading.IsVariable() })
	if len(marks) == 0 || names.Class(setting) == names.Plugin && !isKeyword(setting) && !ReadByPlugin(setting, pluginsIn(s.Read("ansible_connection").Value, nil)) {
		return
	}
	like := landing{sink: facts.Connection, effect: facts.Changes, subject: setting, reading: reading, question: ask(s, when, sink, read, reading)}
	if (setting == "ansible_connection" || setting == "connection") && resolve.IsLocalConnection(reading.Value) && !t.isLocalAnyway(s) {
		like.effect = facts.TurnsLocal
		t.land(s, marks, like)
		return
	}
	flowing := marks.Flowing()
	t.land(s, flowing, like)
	if names.Class(setting) == names.LoginPassword {
		t.password(s, reading, setting)
	}
	if len(flowing) == 0 {
		t.selects(marks, reading)
	}
}

func isKeyword(setting string) bool { return strings.HasPrefix(setting, "become_") }

// isLocalAnyway is true of the control node itself, and of add_host for it.
func (t *tracer) isLocalAnyway(s *resolve.Scope) bool {
	if s.Task != nil && s.Task.Module == "add_host" {
		name := s.Arg(hostNameArguments...)
		return name != nil && (!name.Value.Known() || resolve.IsLoopback(name.Value.Text))
	}
	return s.IsNamedAsControlNode()
}
