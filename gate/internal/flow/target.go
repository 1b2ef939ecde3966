package flow

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

var hostNameArguments = []string{"name", "hostname", "host"}

// targets judges what overrides do to a play's hosts keyword.
func (t *tracer) targets(s *resolve.Scope, reading *resolve.Reading, selected *resolve.HostSet) {
	marks := overridesIn(reading.Value)
	if len(marks) == 0 || selected == nil {
		return
	}
	t.selects(marks, reading)
	// groups[name] and inventory_hostnames give a list, in which the override's own text no longer shows.
	widens := reading.Value.Kind == value.List && slices.ContainsFunc(marks, func(mark value.Mark) bool {
		return mark.Origin.Scalar != nil && slices.ContainsFunc(inventory.Terms(mark.Origin.Scalar.Str()), isBroad)
	})
	var named []*resolve.HostSet
	for _, pattern := range resolve.Patterns(reading.Value) {
		terms, onlyNarrows := suppliedTerms(pattern)
		widens = widens || onlyNarrows && len(terms) > 0 || slices.ContainsFunc(terms, func(term string) bool { return isWidenedBy(term, marks) })
		if len(overridesIn(pattern).Flowing()) == 0 && pattern.Known() {
			terms = inventory.Terms(pattern.Str())
		}
		for _, term := range terms {
			if hosts, err := s.Run.Select(term); err == nil && term[0] != '&' && term[0] != '!' {
				named = append(named, hosts.Within(selected))
			}
		}
	}
	var local []*resolve.Class
	if hosts := resolve.Union(named...); hosts != nil {
		s.On(hosts).Each(func(one *resolve.Scope) {
			if one.Without(overrideNames(marks)...).IsControlNode() {
				local = append(local, one.Class())
			}
		})
	}
	if hosts := resolve.HostsOf(local); hosts != nil && !widens {
		t.addsHosts(s, marks, reading, facts.AddsControlNode, hosts)
	} else if widens {
		if len(marks.Flowing()) > 0 {
			marks = marks.Flowing()
		}
		t.addsHosts(s, marks, reading, facts.Widens, selected)
	}
}

func overrideNames(marks value.Marks) []string {
	var found []string
	for _, mark := range marks {
		found = append(found, mark.Origin.Name)
	}
	return found
}

// suppliedTerms returns the terms that hold an override's text. onlyNarrows says that the override left
// the pattern no plain term, so that Ansible starts from all.
func suppliedTerms(pattern *value.Value) (terms []string, onlyNarrows bool) {
	var actual, neutral strings.Builder
	for _, part := range pattern.TextParts() {
		text, marks := part.Text, part.Marks.From(value.FromOverride).Flowing()
		switch {
		case part.Hole && len(marks) > 0:
			text = resolve.SuppliedText(marks)
		case part.Hole:
			text = "unknown"
		}
		if actual.WriteString(text); len(marks) > 0 {
			text = "supplied"
		}
		neutral.WriteString(text)
	}
	all, own := inventory.Terms(actual.String()), inventory.Terms(neutral.String())
	isPlain := func(term string) bool { return term != "" && term[0] != '&' && term[0] != '!' }
	terms = slices.DeleteFunc(slices.Clone(all), func(term string) bool { return term == "" || slices.Contains(own, term) })
	return terms, !slices.ContainsFunc(all, isPlain) && slices.ContainsFunc(own, isPlain)
}

// isWidenedBy is false where the wildcard is the repo's own, and the override only names a part, as in "{{ env }}_*".
func isWidenedBy(term string, marks value.Marks) bool {
	special := "*?[~"
	if strings.Contains(term, "~") {
		special += ".|(^+"
	}
	return isBroad(term) && (slices.Contains([]string{"all", "*"}, strings.TrimLeft(term, "&")) || strings.ContainsAny(resolve.SuppliedText(marks), special))
}

func isBroad(term string) bool {
	if term == "" || term[0] == '!' {
		return false
	}
	term = strings.TrimPrefix(term, "&")
	name, subscript, _ := strings.Cut(term, "[")
	isSubscript := strings.Trim(subscript, "0123456789:-]") == "" && !strings.Contains(strings.TrimPrefix(subscript, "-"), "-")
	return name == "all" || strings.HasPrefix(term, "~") || strings.ContainsAny(term, "*?") || !isSubscript
}

// addsHosts records a landing that stands if the repo alone would not select all of hosts.
func (t *tracer) addsHosts(s *resolve.Scope, marks value.Marks, reading *resolve.Reading, effect facts.Effect, hosts *resolve.HostSet) {
	run, written := s.Run, s.Play().Hosts
	q := ask(s, atTargets, "hosts", func(s *resolve.Scope) *resolve.Reading { return s.Evaluate("hosts", written) }, reading)
	standIn, dynamic := run.Hosts().StandIn()
	q.stands = func(answers []answer) bool {
		added := hosts
		for _, given := range answers {
			for _, pattern := range resolve.Patterns(given.value) {
				own, err := run.Select(pattern.Str())
				if err != nil || !pattern.Known() {
					continue
				}
				// Which hosts a dynamic inventory gives for two patterns is not known, unless one is all.
				if dynamic && pattern.Str() != "all" && !alike(given.value, reading.Value) {
					own = own.Without(run.Single(standIn))
				}
				added = added.Without(own)
			}
		}
		return added != nil
	}
	t.land(s, marks, landing{sink: facts.Target, effect: effect, subject: "hosts", reading: reading, hosts: hosts, question: q})
}

// delegate judges delegate_to, and the connection of the host that it names.
func (t *tracer) delegate(s *resolve.Scope) {
	if s.Keyword("delegate_to") == nil || len(t.Overrides) == 0 && !s.Run.Command.Has("--connection") {
		return
	}
	reading := s.Delegate()
	if reading == nil {
		return
	}
	t.machine(s, "delegate_to", (*resolve.Scope).Delegate)
	for _, name := range reading.Value.Alternatives() {
		host, ok := s.Run.FindHost(name.Text)
		if !ok || name.Kind != value.String {
			continue
		}
		there := s.On(s.Run.Single(host))
		if t.once(there, "survey", "ansible_connection", false) {
			t.surveyConnections(there)
		}
		for setting := range t.overriddenConnections(there) {
			if t.once(there, "connection", setting, true) {
				t.connection(s, atTask, setting, setting+" of "+name.Text, func(s *resolve.Scope) *resolve.Reading {
					if host, ok := s.Run.FindHost(name.Text); ok {
						return s.On(s.Run.Single(host)).Read(setting)
					}
					return nil
				})
			}
		}
	}
}

// addedHost judges the name and the connection keys of add_host.
func (t *tracer) addedHost(s *resolve.Scope) {
	if s.Task.Module != "add_host" {
		return
	}
	t.machine(s, "add_host", argument(hostNameArguments...))
	for _, key := range s.ArgNames() {
		if class := names.Class(key); class == names.Connection || class == names.LoginPassword {
			t.connection(s, atTask, key, key, argument(key))
		}
	}
}

// machine judges a sink that names one machine, which need not be in the inventory.
func (t *tracer) machine(s *resolve.Scope, subject string, read sinkReader) {
	reading := read(s)
	if reading == nil || len(overridesIn(reading.Value)) == 0 {
		return
	}
	like := landing{sink: facts.Target, subject: subject, reading: reading, question: ask(s, atTask, subject, read, reading)}
	for _, name := range reading.Value.Alternatives() {
		supplied := overridesIn(name).Flowing()
		host, listed := s.Run.FindHost(name.Text)
		listed = listed && name.Kind == value.String
		switch {
		case listed && (resolve.IsLoopback(name.Text) || s.On(s.Run.Single(host)).IsControlNode()):
			// A choice counts only where it is the override's alone, and moves work that was remote.
			if like.effect = facts.AddsControlNode; len(supplied) > 0 {
				t.land(s, supplied, like)
			} else if reading.Value.Known() && !s.IsControlNode() {
				t.land(s, overridesIn(name), like)
			}
		case !listed && len(supplied) > 0:
			like.effect = facts.AddsUnknownHost
			t.land(s, supplied, like)
		default:
			t.selects(overridesIn(reading.Value), reading)
		}
	}
}
