package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// mostExamples is how many places stand for a cause that may have thousands.
const mostExamples = 3

func (a *Auditor) seeksInjection(r *discover.Run) bool {
	return a.outlines[r].protects && r.Playbook.Home.Docs.Settings.InjectFacts && len(a.found.Injectable) < mostExamples
}

// findInjectable looks for protective work that hangs on a value which a fact of the same name would outrank.
func (a *Auditor) findInjectable(r *discover.Run, p *plan.Plan) {
	endings := slices.DeleteFunc(slices.Clone(p.Decisions), func(made vars.Decision) bool { return !endsPlay(made.Task) })
	seen := map[*playbook.Task]bool{}
	for step := range p.Described() {
		// The control node is trusted, and one class of managed hosts is enough to judge a task by.
		work := a.protective.Work(step.Site)
		if !a.protective.IsPlainWork(step) || seen[step.Task] || step.HostIsControlNode || !a.seeksInjection(r) {
			continue
		}
		seen[step.Task] = true
		for _, guard := range deciders(step, endings) {
			winner := replaceable(guard.Reading, map[*vars.Reading]bool{})
			if winner != nil && !slices.ContainsFunc(a.found.Injectable, func(known evidence.Injectable) bool { return known.Name == winner.Name }) {
				a.found.Injectable = append(a.found.Injectable, evidence.Injectable{
					Variable: a.variable(winner), Work: secret.Redact(work), Condition: a.Place(guard.Reading.Pos),
				})
				break
			}
		}
	}
}

func endsPlay(task *playbook.Task) bool {
	if task == nil || task.Module != "meta" {
		return false
	}
	action := task.Arg(catalogue.FreeFormParameter)
	return action != nil && (action.Text == "end_host" || action.Text == "end_play")
}

// deciders are the conditions, loops and file names that lead to a step, nearest first, and those that could end its play before it.
func deciders(step *plan.Step, endings []vars.Decision) []*vars.Guard {
	guards := slices.DeleteFunc(slices.Clone(step.Guards), func(guard *vars.Guard) bool {
		switch guard.Kind {
		case vars.Looping:
			// A list that is written out runs whatever its items come to.
			return !jinja.IsTemplate(guard.Task.Loop.Terms)
		case vars.Testing:
			return false
		default:
			return guard.Task == nil || !guard.Task.Plugin().Is(catalogue.Steers)
		}
	})
	slices.Reverse(guards)
	for _, made := range endings {
		if made.Play == step.Play && made.Order < step.Order {
			guards = append(guards, made.Guard)
		}
	}
	return guards
}

// replaceable finds a definition below the facts that a reading rests on. Ansible drops a fact with one of its own names.
func replaceable(reading *vars.Reading, seen map[*vars.Reading]bool) *value.Definition {
	if seen[reading] {
		return nil
	}
	seen[reading] = true
	if winner := reading.Winner; winner != nil && winner.Level >= value.RoleDefaults && winner.Level < value.HostFacts &&
		winner.Pos.File != nil && names.Class(winner.Name) == names.Plain {
		return &winner.Definition
	}
	for _, read := range reading.Reads {
		if found := replaceable(read, seen); found != nil {
			return found
		}
	}
	return nil
}
