package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// lostWork sets a plan against one without some of its overrides.
type lostWork struct {
	*withholding
	without *plan.Plan
	// blameless are the failures whose tasks cannot be filled in without the overrides either.
	blameless  []*vars.Guard
	plays      map[*playbook.Play]*inventory.HostSet
	gatherings []lostGathering
	found      Trace
}

// switchedOff finds protective work that the plan without the overrides reaches, on hosts where it no longer runs.
func (t *Trace) switchedOff(without *plan.Plan) []*arrival {
	if without == nil {
		return nil
	}
	w := t.withholding()
	l := &lostWork{withholding: w, without: without, plays: w.playsLostByStandIn(without), gatherings: w.gatheringsLost(without)}
	for step := range without.Described() {
		for _, made := range w.byTask[step.Task] {
			if isFailure(made) && !step.Doubted() && readsBroken(step) {
				l.blameless = append(l.blameless, made.Guard)
			}
		}
	}
	for _, step := range without.Steps {
		switch {
		case step.Depth == plan.Passed || !t.protects(step) || onlyRunsOffSwitch(step) || onlyWritesOpening(step):
		case step.Doubted():
			l.inDoubted(step)
		default:
			l.inUnreached(step)
			l.inLoosened(step)
			l.inDelegated(step)
		}
	}
	return l.found.arrivals
}

func (l *lostWork) add(step *plan.Step, guard *vars.Guard, marks value.Marks, like arrival) {
	like.sink, like.effect, like.subject, like.reading = Protection, SwitchesOff, l.protective.WorkOf(step), guard.Reading
	like.Note(keepsLocalFacts(step), "keeps-local-facts")
	like.Note(isLeftOpen(step.Site, guard), "repo-leaves-it-open")
	if like.hosts != nil {
		l.found.arrive(step.Site, marks.From(value.FromOverride), like)
	}
}

func (l *lostWork) hostsOf(step *plan.Step) *inventory.HostSet {
	return inventory.Union(l.unreached(step.Site, l.sameHosts(l.without, step.Hosts())), step.Hosts().Within(l.plays[step.Play]))
}

func (l *lostWork) isSuspect(made vars.Decision) bool {
	isLeftOut := func(mark value.Mark) bool { return l.without.ExtraVars.Get(mark.Origin.Name) == nil }
	return slices.ContainsFunc(made.Guard.Marks.From(value.FromOverride), isLeftOut) && !slices.Contains(l.blameless, made.Guard)
}

func (l *lostWork) inUnreached(step *plan.Step) {
	hosts := l.hostsOf(step)
	if made, ok := l.blame(step.Site, hosts, l.isSuspect); ok {
		l.add(step, made.Guard, made.Guard.Marks, arrival{hosts: hosts})
	}
	for _, lost := range l.gatherings {
		if lost.leavesUnmet(step) {
			l.add(step, lost.Guard, lost.Guard.Marks, arrival{hosts: l.sameHosts(l.without, step.Hosts()).Within(lost.hosts)})
		}
	}
}

// inDoubted is for work that only something unread would start. It counts where a switch is there to stop plain protection.
func (l *lostWork) inDoubted(step *plan.Step) {
	hosts := l.hostsOf(step)
	made, ok := l.blame(step.Site, hosts, func(made vars.Decision) bool {
		return l.isSuspect(made) && made.Guard.Truth == vars.No && (made.Task == step.Task || slices.Contains(step.Enclosing(), made.Task))
	})
	if ok && l.protective.IsPlainWork(step) {
		l.add(step, made.Guard, made.Guard.Marks.Where(isScalarSwitch), arrival{hosts: hosts})
	}
}

func (l *lostWork) inLoosened(step *plan.Step) {
	for _, one := range l.loosened[step.Task] {
		hosts := step.Hosts().Within(one.hosts)
		if call := plan.CallAt(step.Site); call != one.call {
			// A host that still takes this call has lost nothing by a condition on another.
			hosts = hosts.Without(l.hostsByCall()[call])
		}
		if one.guard.Kind == vars.Testing && !isAsOpenAt(step, one.guard) {
			l.add(step, one.guard, one.guard.Marks, arrival{hosts: hosts})
			continue
		}
		l.add(step, one.guard, l.turnedIn(one.guard), arrival{hosts: hosts})
		all := unsettledAt(one.guard)
		for _, name := range all.Names() {
			unsettled := namedAs(name, all)
			like := arrival{hosts: l.mayChange(unsettled, hosts)}
			like.noteUnsettled(unsettled, one.guard.Reading.Value)
			l.add(step, one.guard, unsettled, like)
		}
	}
}

func (l *lostWork) inDelegated(step *plan.Step) {
	if one := l.delegated[step.Task]; one != nil {
		if hosts := one.deserted(l.without, step, step.Hosts().Within(l.reached[step.Task])); hosts != nil {
			l.found.arrive(step.Site, one.overrides, arrival{
				sink: Protection, effect: SwitchesOff, subject: l.protective.WorkOf(step), reading: one.reading, hosts: hosts,
			})
		}
	}
}

// blame finds the decision that keeps a task from hosts: its own, an enclosing one, or else any that steers the run.
func (w *withholding) blame(site vars.Site, hosts *inventory.HostSet, isSuspect func(vars.Decision) bool) (vars.Decision, bool) {
	if hosts == nil {
		return vars.Decision{}, false
	}
	applies := func(made vars.Decision) bool {
		// What add_host decides is about other hosts than its own.
		return (made.Hosts() == nil || hosts.Within(made.Hosts()) != nil || addsHost(made.Task)) && isSuspect(made)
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

// isLeftOpen is true where the repo alone leaves the same decision to a prompt for the override, or to nobody.
// What the environment, a lookup or an encrypted value would settle is not open: the gate only cannot see it.
func isLeftOpen(site vars.Site, made *vars.Guard) bool {
	return slices.ContainsFunc(site.Guards, func(guard *vars.Guard) bool {
		if guard.Truth == vars.Yes || guard.Reading.Pos != made.Reading.Pos {
			return false
		}
		if len(guard.Marks.From(value.FromFact))+len(guard.Marks.From(value.FromResult)) > 0 {
			return false
		}
		if guard.Reading.Value.Kind == value.Unknown {
			return guard.Reading.Value.Cause == value.Prompt && slices.ContainsFunc(site.Play.Prompts, func(prompt playbook.Prompt) bool {
				return len(namedAs(prompt.Name.Text, made.Marks)) > 0
			})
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
