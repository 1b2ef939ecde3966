package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// runBatches walks the sections of a play. Its batches go together, so that the cost does not follow their number,
// unless an exact answer may hang on their order.
func (s cursor) runBatches(sections [][]*node) {
	p := s.play
	atStart, present := slices.Clone(p.stops), p.Departures
	forced := !s.focus.Exact && s.forcesHandlers()
	run := func(s cursor) {
		p.stops, p.Departures, p.finished, p.guessed = slices.Concat(atStart, p.ended), present, nil, nil
		for _, section := range sections {
			body := s
			if forced {
				body = s.attempting(false)
			}
			body.nodes(section)
			s.flushHandlers()
			body.settle(s)
		}
	}
	p.Batches.InTurn = s.focus.Exact && p.InStep() && p.Batches.Doubt.Cause == 0 && len(p.Batches.List) > 1 &&
		len(p.Batches.List) <= source.ExactBatches.Max && (s.focus.Explain != nil || anyTask(sections, mayTouchLaterBatches))
	if s.focus.Exact && !p.Batches.InTurn && p.InBatches() && anyTask(sections, changesOthers) {
		p.Batches.Additions = value.Batch.Because("which hosts the other batches have added by then")
	}
	p.Batches.Sharing = p.InBatches() && p.Hosts.Len() > 1 && anyTask(sections, changesOthers)
	switch {
	case p.Batches.InTurn:
		restore := p.KeepPublicRoles()
		for _, batch := range p.Batches.List {
			restore()
			run(s.over(inventory.NewHostSet(batch...)))
		}
	case p.InBatches() && p.Hosts.Len() > 1:
		s.runTogether(run)
	default:
		run(s)
	}
}

// runTogether takes all the batches at once, and again for what a later one may find that an earlier one has set at any task.
func (s cursor) runTogether(run func(cursor)) {
	later, hasRepeated := value.Batch.Because("a later batch"), false
	s.untilSettled(s.Play.Pos, func(again bool) {
		if uses := s.Run.References.Uses; !again {
			run(s)
		} else if hasRepeated = len(uses("hostvars"))+len(uses("groups")) > 0; hasRepeated {
			run(s.guarded(vars.Unsure(later)))
		}
	})
	if s.play.Batches.ChangesOwnHosts && (!hasRepeated || s.Run.Wary) && !s.Run.OnlyCompared && !s.focus.Exact {
		if s.Run.HasFallbacks = true; s.Run.Wary {
			// The hosts of a later batch have yet to make their own writes.
			s.Run.DoubtWrites()
		}
		s.untilSettled(s.Play.Pos, func(bool) { run(s.guarded(vars.AfterFailure(later))) })
	}
}

func anyTask(lists [][]*node, test func(*playbook.Task) bool) bool {
	return slices.ContainsFunc(slices.Concat(lists...), func(one *node) bool {
		if one.task == nil {
			return anyTask([][]*node{one.before, one.body, one.rescue, one.always}, test)
		}
		return test(one.task)
	})
}

func changesOthers(task *playbook.Task) bool {
	return task.Module == "add_host" || task.Module == "group_by" || task.Module == "set_fact" && task.Keywords.Get("delegate_facts") != nil
}

func mayTouchLaterBatches(task *playbook.Task) bool {
	return changesOthers(task) || metaAction(task) == "end_play" || task.Module == "include_tasks" || task.Module == "include_role"
}
