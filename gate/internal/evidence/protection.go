package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// withholders are all by which an override may have kept some work from running in a plan.
type withholders struct {
	decisions []vars.Decision
	loosened  map[*playbook.Task][]loosening
	delegated map[*playbook.Task]*delegation
}

func (t *Trace) withholdersOf(p *plan.Plan) withholders {
	return withholders{append(t.withholdingDecisions(p), playsSwitchedOff(p)...), t.loosenings(p), t.delegations(p)}
}

func (all withholders) overrideNames() (names []string) {
	for _, made := range all.decisions {
		names = append(names, made.Guard.Marks.From(value.FromOverride).Names()...)
	}
	for _, ofTask := range all.loosened {
		for _, one := range ofTask {
			names = append(names, one.guard.Marks.From(value.FromOverride).Names()...)
		}
	}
	for _, one := range all.delegated {
		names = append(names, one.overrides.Names()...)
	}
	return names
}

// withholding is what the plan with the overrides does, to be set against the plan without.
type withholding struct {
	*Trace
	withholders
	reached map[*playbook.Task]*inventory.HostSet
	// byTask has the decisions.
	byTask map[*playbook.Task][]vars.Decision
	// mayRegroup says that one of them may change the groups of a host, and skipsGathering that one leaves facts out.
	mayRegroup, skipsGathering bool
	// inRun are the hosts that could lose work, and targeted has those of each play whose pattern holds an override.
	inRun    *inventory.HostSet
	targeted map[*playbook.Play]*inventory.HostSet
}

func (t *Trace) findWithholding() *withholding {
	w := &withholding{Trace: t, withholders: t.withholdersOf(t.plan)}
	for _, made := range w.decisions {
		lazy.Put(&w.byTask, made.Task, append(w.byTask[made.Task], made))
	}
	if len(w.decisions)+len(w.loosened)+len(w.delegated) == 0 {
		return w
	}
	w.mayRegroup, w.skipsGathering = slices.ContainsFunc(w.decisions, mayRegroup), slices.ContainsFunc(w.decisions, skipsGathering)
	w.noteAudiences()
	reached := map[*playbook.Task][]*inventory.HostSet{}
	for _, step := range t.plan.Unfailed() {
		if !step.Doubted() {
			reached[step.Task] = append(reached[step.Task], step.Hosts())
		}
	}
	for task, sets := range reached {
		lazy.Put(&w.reached, task, inventory.Union(sets...))
	}
	return w
}

// withholdingDecisions leaves out the many that cannot keep protective work from running, and so need no comparison.
func (t *Trace) withholdingDecisions(p *plan.Plan) []vars.Decision {
	return slices.DeleteFunc(slices.Clone(p.Decisions), func(made vars.Decision) bool {
		guard, task := made.Guard, made.Task
		switch {
		case len(guard.Marks.From(value.FromOverride)) == 0:
			return true
		case guard.Kind == vars.Choosing || guard.Kind == vars.Grouping || guard.Kind == vars.Failing || task == nil || skipsGathering(made):
			return false
		case guard.Truth == vars.No || guard.Doubted:
			return !isIndirect(task) && !t.protective.mayBeWork(made.Site)
		}
		return task.Module != "meta" && task.Module != "group_by" && (!task.Plugin().Is(catalogue.Steers) || guard.Kind != vars.Looping)
	})
}

// ProtectionComparison is the plan that shows protective work which the overrides keep from running. One switch can hide another,
// as in "a and b", so it is asked again with the last plan that it was given, until it is nil. The first time, that is the trace's own.
func (t *Trace) ProtectionComparison(last *plan.Plan) *Comparison {
	w := t.withholding()
	inLast := w.withholders
	if last != t.plan {
		inLast = t.withholdersOf(last)
	}
	further := inLast.overrideNames()
	// Each round leaves out at least one more override, so the rounds end.
	if !slices.ContainsFunc(further, func(name string) bool { return last.ExtraVars.Get(name) != nil }) {
		return nil
	}
	for _, entry := range t.plan.ExtraVars.Entries() {
		if last.ExtraVars.Get(entry.Key.Text) == nil {
			further = append(further, entry.Key.Text)
		}
	}
	return &Comparison{further, plan.Focus{Tasks: w.mustCompare, Files: slices.ContainsFunc(w.decisions, isFailure)}}
}

// mustCompare is true of protective work that may be lost, and of the tasks that show whether it is.
func (w *withholding) mustCompare(site vars.Site) bool {
	if site.Task == nil {
		return false
	}
	mayBeLost := w.unreached(site, site.Hosts()) != nil || w.loosened[site.Task] != nil || w.delegated[site.Task] != nil || w.mayLosePlay(site)
	showsLoss := isGroupBy(site.Task) && w.mayLosePlay(site) || slices.ContainsFunc(w.byTask[site.Task], isFailure) || w.skipsGathering && gathererOf(site.Task) != ""
	return showsLoss || (mayBeLost || w.skipsGathering) && w.protective.mayBeWork(site)
}

func isFailure(made vars.Decision) bool { return made.Guard.Kind == vars.Failing }

// brokenAnyway has the failures whose tasks cannot be filled in without the overrides either.
func (w *withholding) brokenAnyway(without *plan.Plan) (failures []*vars.Guard) {
	for step := range without.Described() {
		for _, made := range w.byTask[step.Task] {
			if isFailure(made) && !step.Doubted() && readsBroken(step) {
				failures = append(failures, made.Guard)
			}
		}
	}
	return failures
}

// switchedOff finds protective work that the plan without the overrides reaches, on hosts where it no longer runs.
func (t *Trace) switchedOff(without *plan.Plan) []*arrival {
	if without == nil {
		return nil
	}
	w, found := t.withholding(), &Trace{}
	playsLost, gatheringsLost, blameless := w.playsLostByStandIn(without), w.gatheringsLost(without), w.brokenAnyway(without)
	isLeftOut := func(mark value.Mark) bool { return without.ExtraVars.Get(mark.Origin.Name) == nil }
	isSuspect := func(made vars.Decision) bool {
		return slices.ContainsFunc(made.Guard.Marks.From(value.FromOverride), isLeftOut) && !slices.Contains(blameless, made.Guard)
	}
	for _, step := range without.Steps {
		if step.Depth == plan.Passed {
			continue
		}
		work := t.protective.WorkOf(step)
		if work == "" || weakens(step) {
			continue
		}
		hosts := inventory.Union(w.unreached(step.Site, w.sameHosts(without, step.Hosts())), step.Hosts().Within(playsLost[step.Play]))
		switchOff := func(guard *vars.Guard, marks value.Marks, like arrival) {
			like.sink, like.effect, like.subject, like.reading = Protection, SwitchesOff, work, guard.Reading
			like.Note(keepsLocalFacts(step), "keeps-local-facts")
			like.Note(isLeftOpen(step.Site, guard), "repo-leaves-it-open")
			if like.hosts != nil {
				found.arrive(step.Site, marks.From(value.FromOverride), like)
			}
		}
		if step.Doubted() {
			// What was not read may start the work. Only a switch that is there to stop it counts then.
			stopsIt := func(made vars.Decision) bool {
				return isSuspect(made) && made.Guard.Truth == vars.No && (made.Task == step.Task || slices.Contains(step.Enclosing(), made.Task))
			}
			if made, ok := w.blame(step.Site, hosts, stopsIt); ok {
				switchOff(made.Guard, made.Guard.Marks.Where(isScalarSwitch), arrival{hosts: hosts})
			}
			continue
		}
		if made, ok := w.blame(step.Site, hosts, isSuspect); ok {
			switchOff(made.Guard, made.Guard.Marks, arrival{hosts: hosts})
		}
		for _, lost := range gatheringsLost {
			if lost.leavesUnmet(step) {
				switchOff(lost.Guard, lost.Guard.Marks, arrival{hosts: w.sameHosts(without, step.Hosts()).Within(lost.hosts)})
			}
		}
		for _, one := range w.loosened[step.Task] {
			hosts := step.Hosts().Within(one.hosts)
			if call := plan.CallAt(step.Site); call != one.call {
				// A host that still takes this call has lost nothing by a condition on another.
				hosts = hosts.Without(t.hostsByCall()[call])
			}
			if one.guard.Kind == vars.Testing && !isAsOpenAt(step, one.guard) {
				switchOff(one.guard, one.guard.Marks, arrival{hosts: hosts})
				continue
			}
			all := unsettledIn(one.guard.Reading.Value)
			for _, name := range all.Names() {
				unsettled := namedAs(name, all)
				like := arrival{hosts: t.mayChange(unsettled, hosts)}
				like.noteUnsettled(unsettled, one.guard.Reading.Value)
				switchOff(one.guard, unsettled, like)
			}
		}
		if one := w.delegated[step.Task]; one != nil {
			if hosts := one.deserted(without, step, step.Hosts().Within(w.reached[step.Task])); hosts != nil {
				found.arrive(step.Site, one.overrides, arrival{sink: Protection, effect: SwitchesOff, subject: work, reading: one.reading, hosts: hosts})
			}
		}
	}
	return found.arrivals
}

// unreached returns those hosts of another plan's site that its task does not reach with the overrides, and that could lose it.
func (w *withholding) unreached(site vars.Site, hosts *inventory.HostSet) *inventory.HostSet {
	return hosts.Within(w.audienceOf(site.Play)).Without(w.reached[site.Task])
}

// blame finds the decision that keeps a task from hosts: its own, an enclosing one, or else any that steers the run.
func (w *withholding) blame(site vars.Site, hosts *inventory.HostSet, isSuspect func(vars.Decision) bool) (vars.Decision, bool) {
	if hosts == nil {
		return vars.Decision{}, false
	}
	applies := func(made vars.Decision) bool {
		// What add_host decides is about other hosts than its own.
		isOfOthers := made.Task != nil && made.Task.Module == "add_host"
		return (made.Hosts() == nil || hosts.Within(made.Hosts()) != nil || isOfOthers) && isSuspect(made)
	}
	for _, task := range append([]*playbook.Task{site.Task}, site.Enclosing()...) {
		if i := slices.IndexFunc(w.byTask[task], applies); i >= 0 {
			return w.byTask[task][i], true
		}
	}
	for _, made := range w.decisions {
		if applies(made) && (isFailure(made) || (made.Task == nil || isIndirect(made.Task)) && dependsOn(site, made)) {
			return made, true
		}
	}
	return vars.Decision{}, false
}

func isIndirect(task *playbook.Task) bool {
	return task.Plugin().Is(catalogue.Steers) || task.Keywords.Get("notify") != nil
}

// dependsOn reports whether a decision made elsewhere can bear on the other plan's task.
func dependsOn(site vars.Site, made vars.Decision) bool {
	if made.Task != nil && !made.Task.Plugin().Is(catalogue.Steers) || skipsGathering(made) {
		// A handler that no longer runs because an ordinary task changed nothing has not been switched off.
		return false
	}
	return len(site.Guards) > 0 || site.IsConditional() || made.Task == nil || !slices.Contains([]string{"set_fact", "include_vars"}, made.Task.Module)
}

// isLeftOpen is true where the repo alone leaves the same decision to a prompt or to nobody.
func isLeftOpen(site vars.Site, made *vars.Guard) bool {
	return slices.ContainsFunc(site.Guards, func(guard *vars.Guard) bool {
		if guard.Truth == vars.Yes || guard.Reading.Pos != made.Reading.Pos {
			return false
		}
		if len(guard.Marks.From(value.FromFact))+len(guard.Marks.From(value.FromResult)) > 0 {
			return false
		}
		if guard.Reading.Value.Kind == value.Unknown {
			return guard.Reading.Value.Cause != value.NotModelled
		}
		// A name that must be given picks an environment, unless it is a switch.
		return guard.Kind == vars.Choosing || !isSwitch(made.Marks)
	})
}

func isSwitch(marks value.Marks) bool {
	return slices.ContainsFunc(marks.From(value.FromOverride), func(mark value.Mark) bool {
		scalar := mark.Origin.Scalar
		return scalar == nil || mark.Switch || vars.FlagOf(scalar) == vars.Yes && scalar.Kind != value.Int || slices.Contains(falseWords, strings.ToLower(scalar.Str()))
	})
}
