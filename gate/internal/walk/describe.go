package walk

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// describes reports whether the Focus reaches the cursor's task, or the start of its play, for any of its hosts.
func (s cursor) describes() bool {
	d := s.dependence()
	return s.isPicked() || s.followsOverrides(d) || s.opensFiles(d) || s.focus.Facts && s.Task != nil && (d.Claim && (d.Files || s.mayLeadToWork()) || d.Host && (d.Runs || runsCommand(s.Task)))
}

// mayLeadToWork is false of a task whose own conditions cannot keep protection or a secret from a host, other than by steering the run.
func (s cursor) mayLeadToWork() bool {
	return !s.Task.Plugin().Is(catalogue.Bookkeeping) || s.Task.Module == "debug" || s.leavesTraces()
}

func (s cursor) isPicked() bool {
	if s.focus.Lookups && s.Task != nil {
		if d := s.Dependence(); d.Files || d.Lookup || s.focus.Secrets && (d.Secret || s.sentFile() != nil) {
			return true
		}
	}
	return s.focus.Everything || s.focus.Tasks != nil && s.focus.Tasks(s.Site) || s.focus.Settings[plan.PlaceOf(s.Site)] != nil
}

func (s cursor) followsOverrides(d references.Dependence) bool {
	return d.OnOverride() && (s.focus.Reach || s.focus.Overrides && s.Run.ExtraVars.Len() > 0)
}

// opensFiles is true where evaluation enters a file in the ledger, for the digest.
func (s cursor) opensFiles(d references.Dependence) bool {
	return s.focus.Overrides && (d.Files || d.NamedFile && s.Run.HasRewritten() || s.inspectsLocalFile())
}

func runsCommand(task *playbook.Task) bool {
	return task.ArgsTemplate != nil || slices.ContainsFunc(task.Args.Entries(), func(arg value.Entry) bool {
		return task.Plugin().Parameter(arg.Key.Text).Meaning.Runs()
	})
}

// needsDetails is describes for one class. Most tasks that read a fact can show nothing by their arguments.
func (s cursor) needsDetails(d references.Dependence) bool {
	if s.isPicked() || s.followsOverrides(d) || s.opensFiles(d) || d.Host && d.Runs {
		return true
	}
	decided := slices.ContainsFunc(s.Guards, func(guard *vars.Guard) bool { return len(guard.Marks.From(value.FromFact)) > 0 })
	return d.Claim && (decided || d.Secret || s.Task.Plugin().OffSwitches != nil || s.sentFile() != nil) || runsCommand(s.Task) && s.RunsOnControlNode()
}

func (s cursor) recordPassed() {
	s.plan.Steps = append(s.plan.Steps, &plan.Step{Site: s.Site})
	s.recordVariables(nil)
}

// recordStep adds one turn of a task to the plan.
// unsure are guards that put only the step itself in doubt, and not what it sets.
func (s cursor) recordStep(described bool, unsure ...*vars.Guard) *plan.Step {
	step := &plan.Step{Site: s.Guarded(unsure...).Site, Depth: plan.Reached, Turn: s.turnIndex}
	step.Item, _ = s.Locals()
	s.plan.Steps = append(s.plan.Steps, step)
	if described {
		if d := s.dependence(); s.needsDetails(d) {
			step.Depth, step.InReach, step.Details = plan.Described, s.followsOverrides(d), s.details(d)
		}
	}
	s.recordVariables(step)
	return step
}

func (s cursor) details(d references.Dependence) (details plan.Details) {
	details.Args, details.UnnamedArgs = s.arguments()
	if written := s.Task.ModuleTemplate; written != nil {
		details.Module = s.Evaluate("action", written)
		if slices.ContainsFunc(details.Module.Value.Alternatives(), func(name *value.Value) bool { return catalogue.Module(name.Text).Is(catalogue.Steers) }) {
			s.Run.Gap(written.Pos, value.InInclude, value.RunTimeName.Because("a template names a module that sets variables or includes tasks"), true)
		}
	}
	if that := s.Task.Arg("that"); (s.focus.Failures || s.focus.Overrides) && s.Task.Module == "assert" && that != nil {
		details.Checks = s.expressions("that", that)
	}
	details.Keywords = s.keywords("task")
	details.OnControlNode, details.HostIsControlNode = s.RunsOnControlNode(), s.IsControlNode()
	if s.describeSource(&details, d); details.OnControlNode && s.inspectsLocalFile() {
		s.noteInspected()
	}
	if s.followsOverrides(d) {
		details.Escapes, details.Machines = s.escapes(details), s.machines(details)
		details.Omitted = s.omitted(details.Args)
		s.noteWrittenLocally(&plan.Step{Site: s.Site, Details: details})
	}
	if s.focus.Overrides || s.focus.Facts || s.focus.Lookups || s.focus.Everything {
		s.noteChecks()
	}
	return details
}

// noteChecks evaluates failed_when and its like. The task's own result is not bound yet, so they show only what they look up or paste in.
func (s cursor) noteChecks() {
	for _, entry := range s.Task.Keywords.Entries() {
		if name := entry.Key.Text; name != "when" && catalogue.Keyword(name) == catalogue.Expression {
			s.expressions(name, entry.Value)
		}
	}
}

func (s cursor) arguments() (args, unnamed []*vars.Reading) {
	args, unnamed = s.Args()
	for i, arg := range args {
		if s.Task.Plugin().Parameter(arg.Name).Meaning == catalogue.Expression && s.Task.Args.Get(arg.Name) != nil {
			if made := s.expressions(arg.Name, arg.Written); s.Task.Module == "debug" && len(made) == 1 {
				// What debug shows is the value of its expression.
				args[i] = made[0]
			}
		}
	}
	return args, unnamed
}

func (s cursor) omitted(given []*vars.Reading) (dropped []*vars.Reading) {
	for _, entry := range s.Task.Args.Entries() {
		name := entry.Key.Text
		if !slices.ContainsFunc(given, func(arg *vars.Reading) bool { return arg.Name == name }) {
			reading := s.Evaluate(name, entry.Value)
			dropped = append(dropped, reading.Holding(value.NewString("").With(reading.Value.AllMarks())))
		}
	}
	return dropped
}

func (s cursor) expressions(name string, written *value.Value) (readings []*vars.Reading) {
	for _, one := range playbook.AsList(written) {
		readings = append(readings, s.Expression(name, one))
	}
	return readings
}

// keywords evaluates those that Ansible fills in for a "task" or a "play", where they hold a template.
func (s cursor) keywords(of string) (readings []*vars.Reading) {
	for _, table := range s.KeywordTables() {
		for _, entry := range table.Entries() {
			name := entry.Key.Text
			switch catalogue.Keyword(name) {
			case catalogue.Expression, catalogue.Structure, catalogue.Message:
				continue
			default:
			}
			evaluated := name == "environment" || s.Keyword(name) == entry.Value && !slices.Contains(evaluatedElsewhere, name)
			if evaluated && entry.Value.Any(jinja.IsTemplate) && catalogue.IsKeywordOf(of, name) {
				readings = append(readings, s.Evaluate(name, entry.Value))
			}
		}
	}
	return readings
}

var evaluatedElsewhere = strings.Fields("vars vars_files vars_prompt hosts tags args module_defaults")

// machines has what delegate_to and the name in add_host may be, where an override is in them.
func (s cursor) machines(details plan.Details) (machines []plan.Machine) {
	named := []*vars.Reading{s.Delegate()}
	if s.Task.Module == "add_host" {
		named = append(named, (&plan.Step{Site: s.Site, Details: details}).Arg("name"))
	}
	for _, reading := range named {
		if reading == nil || len(reading.Value.AllMarks().From(value.FromOverride)) == 0 {
			continue
		}
		for _, name := range reading.Value.Alternatives() {
			machine := plan.Machine{Reading: reading, Name: name}
			if host, listed := s.Run.FindHost(name.Text); listed && name.Kind == value.String {
				machine.Listed, machine.IsControlNode = true, vars.IsLoopback(name.Text) || s.On(s.Run.Single(host)).IsControlNode()
			}
			machines = append(machines, machine)
		}
	}
	return machines
}

func (s cursor) recordPlayStart() {
	if name := s.Play.Keywords.Get("name"); name != nil && s.Dependence().Lookup {
		s.over(nil).Evaluate("name", name)
	}
	s.recordVariables(nil)
	if !s.describes() {
		return
	}
	s.each(func(one cursor) {
		start := &plan.Step{Site: one.Site, Depth: plan.Described}
		start.Keywords = one.keywords("play")
		for _, defaults := range slices.Concat(s.ModuleDefaults("setup"), s.ModuleDefaults("gather_facts")) {
			for _, entry := range defaults.Entries() {
				start.Args = append(start.Args, one.Evaluate(entry.Key.Text, entry.Value))
			}
		}
		s.play.planned.Starts = append(s.play.planned.Starts, start)
		one.recordConnectionsOf(start)
	})
}

func (s cursor) recordPlayEnd() {
	s.noteConnectionFiles()
	// What only the end of the play shows comes after what its tasks do.
	end := s.moved(s.View())
	end.Order = s.order
	end.recordConnections(plan.Place{Play: s.Play, AtEnd: true})
	s.recordDerivations()
	if contest := s.focus.Rank; contest != nil {
		for _, name := range contest.Winners {
			s.recordWinners(name)
		}
	}
}

// recordVariables adds the variables that the Focus asks for here. step is nil at the start of a play, and where a task is passed.
func (s cursor) recordVariables(step *plan.Step) {
	s.recordConnections(plan.PlaceOf(s.Site))
	if step != nil {
		s.recordConnectionsOf(step)
	}
	switch {
	case s.Task == nil:
		s.recordTransports()
		s.recordOutranked()
	case s.Keyword("delegate_to") == nil:
	case step != nil:
		s.recordDelegate()
	default:
		s.each(cursor.recordDelegate)
	}
	if s.Task == nil || step != nil && step.Depth == plan.Described {
		s.recordReplacements()
	}
	if s.Task == nil || step != nil {
		s.explain(step)
	}
	s.rank()
}
