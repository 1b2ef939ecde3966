// Package flow follows each override and each fact to where it lands.
//
// It watches one walk of the resolver, whose values carry their origins. Where a landing matters only if the
// override changes something, a second walk without that override, the baseline, says whether it does.
package flow

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// Request is a run to trace.
type Request struct {
	Resolver *resolve.Resolver
	// Walk must have no hooks.
	Walk       resolve.Walk
	Protective Protective
}

// Trace is what was found. The secrets among its overrides are marked by the time it is returned.
type Trace struct {
	Run   *resolve.Run
	Flows []facts.Flow
	// Overrides has what became of each extra var.
	Overrides map[string]*Outcome
	// Hosts are those that some play selects.
	Hosts *resolve.HostSet
	// RemoteOnDefault are the selected hosts, other than the control node, that name no connection of their own.
	RemoteOnDefault *resolve.HostSet
	// Plugins are the connection plugins that selected hosts may use.
	Plugins []string
}

// tracer watches the walk.
type tracer struct {
	Request
	*Trace
	landings   []*landing
	protection protection
	// checked has the variables that were already looked at where they resolve alike.
	checked  map[checkKey]bool
	revealed map[*value.Origin]bool
	// selected and onDefault gather Hosts and RemoteOnDefault.
	selected  []*resolve.HostSet
	onDefault []*resolve.Class
}

type checkKey struct {
	purpose, name string
	signature     uint64
}

// Follow traces the run.
func Follow(request Request) (*Trace, error) {
	t := &tracer{Request: request, Trace: &Trace{Overrides: map[string]*Outcome{}}, checked: map[checkKey]bool{}, revealed: map[*value.Origin]bool{}}
	t.protection = protection{reached: map[*playbook.Task][]*resolve.Class{}, selected: map[*playbook.Play]*resolve.HostSet{}}
	for _, entry := range request.Walk.ExtraVars.Entries() {
		t.Overrides[entry.Key.Text] = &Outcome{name: entry.Key.Text, value: entry.Value}
	}
	walk := request.Walk
	walk.Wary = true
	walk.Hooks = resolve.Hooks{
		Targets: t.targets, PlayStart: t.playStart, PlayEnd: t.playEnd, Matters: t.matters, Task: t.task, Passed: t.passed,
		Decided: t.decided, Escapes: t.escapes, Lookup: t.lookup, Reevaluated: t.reevaluated, Written: t.written,
	}
	var err error
	if t.Run, err = request.Resolver.Run(walk); err != nil {
		return nil, err
	}
	if err := t.dropUnchanged(); err != nil {
		return nil, err
	}
	if err := t.findSwitchedOff(); err != nil {
		return nil, err
	}
	t.Hosts, t.RemoteOnDefault = resolve.Union(t.selected...), resolve.HostsOf(t.onDefault)
	for _, outcome := range t.Overrides {
		outcome.conclude(t.Run)
	}
	t.Flows = t.causes()
	return t.Trace, nil
}

func (t *tracer) playStart(s *resolve.Scope) {
	t.selected = append(t.selected, s.Hosts())
	t.protection.selected[s.Play()] = resolve.Union(t.protection.selected[s.Play()], s.Hosts())
	t.surveyConnections(s)
	t.connectionVariables(s, atStart)
	if s.Dependence().OnOverride() {
		s.Each(func(one *resolve.Scope) {
			t.connectionKeywords(one)
			t.gathering(one)
			t.keywordLookups(one, s.Play().Keywords)
		})
	}
	for _, entry := range t.Walk.ExtraVars.Entries() {
		t.replaced(s, t.Overrides[entry.Key.Text])
	}
}

// gathering judges the settings of the fact gathering that a play starts with.
func (t *tracer) gathering(s *resolve.Scope) {
	tables := slices.Concat([]*value.Value{value.NewMap(s.Play().Keywords)}, s.ModuleDefaults("setup"), s.ModuleDefaults("gather_facts"))
	for _, name := range factSettings {
		if i := slices.IndexFunc(tables, func(table *value.Value) bool { return table.Get(name) != nil }); i >= 0 {
			t.changes(s, facts.FactSetting, name, func(s *resolve.Scope) *resolve.Reading { return s.Evaluate(name, tables[i].Get(name)) })
		}
	}
}

func (t *tracer) playEnd(s *resolve.Scope) {
	t.connectionVariables(s, atEnd)
	for _, entry := range t.Walk.ExtraVars.Entries() {
		t.derive(s, t.Overrides[entry.Key.Text])
	}
}

func (t *tracer) matters(s *resolve.Scope) bool {
	d := s.Dependence()
	return d.OnOverride() && len(t.Overrides) > 0 || d.Claim || d.Host && (d.Runs || runsCommand(s.Task))
}

func (t *tracer) passed(s *resolve.Scope) {
	t.protection.reach(s)
	t.connectionVariables(s, atTask)
	if s.Keyword("delegate_to") != nil {
		s.Each(t.delegate)
	}
}

func (t *tracer) task(s *resolve.Scope) {
	t.protection.reach(s)
	t.connectionVariables(s, atTask)
	d := s.Dependence()
	overridden := d.OnOverride() && len(t.Overrides) > 0
	if d.Claim {
		t.factDecisions(s, d)
	}
	if overridden || d.Host {
		t.commands(s, overridden, d.Host)
		if d.Host && d.Runs || overridden && (d.Lookup || d.Indirect) {
			t.evaluateEverything(s, d)
		}
	}
	t.delegate(s)
	t.registered(s)
	if !overridden {
		return
	}
	t.connectionKeywords(s)
	t.addedHost(s)
	t.paths(s)
	t.expressions(s)
	t.passwordArguments(s)
	t.weakened(s)
	t.rehearsed(s)
	if resolve.GathersFacts(s.Task.Module) {
		for _, name := range factSettings {
			t.changes(s, facts.FactSetting, name, argument(name))
		}
	}
	for _, entry := range t.Walk.ExtraVars.Entries() {
		if s.Run.Reaches(entry.Key.Text, d) {
			t.replaced(s, t.Overrides[entry.Key.Text])
		}
	}
}

// evaluateEverything templates all of a task, so that each lookup in it, however deep, is seen by its hook.
func (t *tracer) evaluateEverything(s *resolve.Scope, d resolve.Dependence) {
	s.Args()
	for _, keywords := range s.KeywordTables() {
		t.keywordLookups(s, keywords)
	}
	if d.Lookup {
		s.Templates()
	}
}

func (t *tracer) keywordLookups(s *resolve.Scope, keywords *value.Mapping) {
	for _, entry := range keywords.Entries() {
		switch name := entry.Key.Text; name {
		case "vars", "hosts", "vars_files", "vars_prompt", "when", "changed_when", "failed_when", "until":
		default:
			s.Evaluate(name, entry.Value)
		}
	}
}

// once reports whether name is being looked at for the first time where it resolves as it does here.
func (t *tracer) once(s *resolve.Scope, purpose, name string, deep bool) bool {
	key := checkKey{purpose, name, s.Signature(name, deep)}
	first := !t.checked[key]
	t.checked[key] = true
	return first
}
