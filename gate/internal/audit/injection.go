package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// maxExamples is how many places stand for a cause that may have thousands.
const maxExamples = 3

// injection looks for protective work that hangs on a value which a fact of the same name would outrank.
type injection struct {
	*auditor
	injects bool
	seen    map[*playbook.Task]bool
}

func (a *auditor) newInjection(r *run) *injection {
	return &injection{a, r.playbook.home.Docs.Settings.InjectFacts, map[*playbook.Task]bool{}}
}

func (in *injection) done() bool { return !in.injects || len(in.found.Injectable) >= maxExamples }

func (in *injection) matters(s *resolve.Scope) bool {
	return !in.done() && !in.seen[s.Task] && len(deciders(s)) > 0 && in.Protective.Work(s) != ""
}

func (in *injection) task(s *resolve.Scope) {
	if !in.matters(s) {
		return
	}
	// The control node is trusted, but one class of managed hosts is enough to judge a task by.
	if s.IsControlNode() {
		return
	}
	in.seen[s.Task] = true
	for _, decide := range deciders(s) {
		decision := decide(s)
		winner := replaceable(decision, map[*resolve.Reading]bool{})
		if winner == nil || slices.ContainsFunc(in.found.Injectable, func(known facts.Injectable) bool { return known.Name == winner.Name }) {
			continue
		}
		in.found.Injectable = append(in.found.Injectable, facts.Injectable{
			Variable: in.variable(winner), Work: secret.Redact(in.Protective.Work(s)), Condition: in.place(decision.Pos),
		})
		return
	}
}

type decider func(*resolve.Scope) *resolve.Reading

// deciders are the conditions, loops and file names that lead to the scope's task.
func deciders(s *resolve.Scope) []decider {
	var found []decider
	tasks := append([]*playbook.Task{s.Task}, s.Enclosing()...)
	for _, task := range append(tasks, earlyEnds(s.Play(), tasks[len(tasks)-1])...) {
		for _, condition := range task.When {
			found = append(found, func(s *resolve.Scope) *resolve.Reading { return s.Expression("when", condition) })
		}
		// A list that is written out runs whatever its items come to.
		if task.Loop != nil && isTemplate(task.Loop.Terms) {
			found = append(found, func(s *resolve.Scope) *resolve.Reading { return s.Evaluate("loop", task.Loop.Terms) })
		}
		if name := task.Arg(playbook.FreeForm, "file", "name"); name != nil && (task.Module == "include_tasks" || task.Module == "include_role") {
			found = append(found, func(s *resolve.Scope) *resolve.Reading { return s.Evaluate(task.Module, name) })
		}
	}
	return found
}

// earlyEnds are the play's own tasks that may end it before it gets to outermost.
func earlyEnds(play *playbook.Play, outermost *playbook.Task) []*playbook.Task {
	own := slices.Concat(play.PreTasks, play.Tasks, play.PostTasks)
	before := slices.Index(own, outermost)
	if before < 0 {
		before = len(play.PreTasks)
	}
	return slices.DeleteFunc(own[:before], func(task *playbook.Task) bool {
		action := task.Arg(playbook.FreeForm)
		return task.Module != "meta" || action == nil || action.Text != "end_host" && action.Text != "end_play"
	})
}

// replaceable finds a definition below the facts that a reading rests on. Ansible drops a fact with one of its own names.
func replaceable(reading *resolve.Reading, seen map[*resolve.Reading]bool) *value.Definition {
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
