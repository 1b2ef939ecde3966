package evidence

import (
	"slices"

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
	all := withholders{t.withholdingDecisions(p), t.loosenings(p), t.delegations(p)}
	if !t.isDigested {
		all.decisions = append(all.decisions, playsSwitchedOff(p)...)
	}
	return all
}

func (all withholders) overrides() (marks value.Marks) {
	for _, made := range all.decisions {
		marks = marks.Union(made.Guard.Marks.From(value.FromOverride))
	}
	for _, ofTask := range all.loosened {
		for _, one := range ofTask {
			marks = marks.Union(one.guard.Marks.From(value.FromOverride))
		}
	}
	for _, one := range all.delegated {
		marks = marks.Union(one.overrides)
	}
	return marks
}

// withholding is what the plan with the overrides does, to be set against the plan without.
type withholding struct {
	*Trace
	withholders
	reached map[*playbook.Task]*inventory.HostSet
	// byTask has the decisions, and runningOnce those of them that make an include run once.
	byTask      map[*playbook.Task][]vars.Decision
	runningOnce []vars.Decision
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
		if t.makesRunOnce(made) {
			w.runningOnce = append(w.runningOnce, made)
		}
	}
	if len(w.decisions)+len(w.loosened)+len(w.delegated) == 0 {
		return w
	}
	steps, reached := t.plan.Steps, map[*playbook.Task][]*inventory.HostSet{}
	if w.noteAudiences(); !t.isDigested {
		steps = t.plan.Unfailed()
		w.mayRegroup, w.skipsGathering = slices.ContainsFunc(w.decisions, mayRegroup), slices.ContainsFunc(w.decisions, skipsGathering)
	}
	for _, step := range steps {
		if !step.Doubted() {
			reached[step.Task] = append(reached[step.Task], w.withoutBystanders(step))
		}
	}
	for task, sets := range reached {
		lazy.Put(&w.reached, task, inventory.Union(sets...))
	}
	return w
}

// withoutBystanders gives the hosts of a step, but for those that a changed run_once keeps out of an include above it.
func (w *withholding) withoutBystanders(step *plan.Step) *inventory.HostSet {
	hosts := step.Hosts()
	for _, made := range w.runningOnce {
		if slices.Contains(step.Enclosing(), made.Task) {
			hosts = hosts.Without(made.Hosts())
		}
	}
	return hosts
}

func (t *Trace) makesRunOnce(made vars.Decision) bool {
	return made.Guard.Kind == vars.Omitting && made.Guard.Reading.Name == "run_once" &&
		slices.ContainsFunc(t.differing(made.Guard.Marks.From(value.FromOverride).Names()), func(name string) bool { return !t.repeatsAsText(name) })
}

// withholdingDecisions leaves out the many that cannot keep protective work from running, and so need no comparison.
func (t *Trace) withholdingDecisions(p *plan.Plan) []vars.Decision {
	return slices.DeleteFunc(slices.Clone(p.Decisions), func(made vars.Decision) bool {
		guard, task := made.Guard, made.Task
		switch {
		case len(guard.Marks.From(value.FromOverride)) == 0, t.isDigested && isAfterDigest(made):
			return true
		case guard.Kind == vars.Choosing || guard.Kind == vars.Grouping || guard.Kind == vars.Failing || task == nil || !t.isDigested && skipsGathering(made):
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
	further := inLast.overrides().Names()
	// Each round leaves out at least one more override, so the rounds end.
	if !slices.ContainsFunc(further, func(name string) bool { return last.ExtraVars.Get(name) != nil }) {
		return nil
	}
	for _, entry := range t.plan.ExtraVars.Entries() {
		if last.ExtraVars.Get(entry.Key.Text) == nil {
			further = append(further, entry.Key.Text)
		}
	}
	return &Comparison{Omission{Names: further}, plan.Focus{Tasks: w.mustCompare, Files: slices.ContainsFunc(w.decisions, isFailure)}}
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

// unreached returns those hosts of another plan's site that its task does not reach with the overrides, and that could lose it.
func (w *withholding) unreached(site vars.Site, hosts *inventory.HostSet) *inventory.HostSet {
	return hosts.Within(w.audienceOf(site.Play)).Without(w.reached[site.Task])
}
