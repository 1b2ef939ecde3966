package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence/landing"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// inLostTurns is for protective work that still runs, but less often. Any value may be to blame for one of several calls of a role or a file.
// So it may for a turn that forbids something. For another turn only a switch is: a word or a list that picks one application leaves the others as they are.
func (l *landings) inLostTurns(changes []*plan.Change) {
	work, forbidding := map[*playbook.Task]string{}, map[*playbook.Task]bool{}
	blame := func(made vars.Decision, subject string, marks value.Marks, hosts *inventory.HostSet) {
		like := Landing{LandingKind: LandingKind{Meaning: Condition, Protective: true}, Subject: subject}
		l.addLoss(spot{site: made.Site, reading: made.Guard.Reading, like: like}, landing.DropsPart, marks, hosts)
	}
	for _, change := range changes {
		step := change.Before
		if change.After != nil || !change.OfItem || !l.protects(step) {
			continue
		}
		subject, hosts := l.protective.WorkOf(step), l.hostsNamed(change.Hosts).Without(l.hostsByCall()[plan.CallAt(step.Site)])
		if made, found := l.withholding().blame(step.Site, hosts, func(vars.Decision) bool { return true }); found && !isLeftOpen(step.Site, made.Guard) {
			blame(made, subject, made.Guard.Marks.From(value.FromOverride), hosts)
		}
		for _, task := range append(step.Enclosing(), step.Task) {
			work[task], forbidding[task] = subject, forbidding[task] || task.Loop != nil && forbids(step)
		}
	}
	for _, made := range l.plan.Decisions {
		if forbidding[made.Task] && mayDropTurns(made.Guard) {
			blame(made, work[made.Task], made.Guard.Marks.From(value.FromOverride), made.Hosts())
		} else if work[made.Task] != "" {
			blame(made, work[made.Task], droppingTurns(made.Guard), made.Hosts())
		}
	}
}

// forbids is true of a step that protects by its own arguments, as a rule that drops traffic does, and one that opens a port does not.
func forbids(step *plan.Step) bool {
	restarts := slices.ContainsFunc(spellings(step.Arg("state")), func(state string) bool { return state == "restarted" || state == "reloaded" })
	return takesSoftware(step.Plugin()) && !restarts && slices.ContainsFunc(spellings(step.Arg("name", "pkg")), isProtectiveSoftware) ||
		slices.ContainsFunc(step.Plugin().ProtectsWith, func(given catalogue.Argued) bool {
			arg := step.Arg(given.Parameter)
			return arg != nil && arg.Value.Known() && isArgued(arg.Value, given)
		})
}

func mayDropTurns(guard *vars.Guard) bool {
	return guard.Truth == vars.No || guard.Kind == vars.Looping || guard.Kind == vars.Failing
}

// droppingProtectiveTurns is droppingTurns for a loop that may be, or include, protective work.
func (t *Trace) droppingProtectiveTurns(made vars.Decision) value.Marks {
	switches := droppingTurns(made.Guard)
	if len(switches) > 0 && made.Task != nil && made.Task.Loop != nil && (made.Task.Plugin().Is(catalogue.Steers) || t.protective.mayBeWork(made.Site)) {
		return switches
	}
	return nil
}

// droppingTurns has the switches by which a guard may leave out turns of a loop.
func droppingTurns(guard *vars.Guard) value.Marks {
	if !mayDropTurns(guard) {
		return nil
	}
	return guard.Marks.From(value.FromOverride).Where(isScalarSwitch)
}
