package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// attempt is a vars.Attempt as far as the walk has come in it. What is set after a task that may fail is not sure outside it.
type attempt struct {
	vars.Attempt
	outer *attempt
	// recovers says that a host which fails in it goes on with the play.
	recovers bool
	// mayHaveFailed has the hosts that may have left it so far.
	mayHaveFailed *inventory.HostSet
}

func (s cursor) attempting(recovers bool) cursor {
	s.attempt = &attempt{outer: s.attempt, recovers: recovers}
	return s.moved(s.Attempting(&s.attempt.Attempt))
}

// settle ends the attempt that the cursor has begun since it stood at start, if any.
func (s cursor) settle(start cursor) {
	if s.attempt != start.attempt {
		s.attempt.Settled = !s.attempt.recovers
	}
}

// noteMayFail records a failure in each attempt that it would leave.
func (a *attempt) noteMayFail(hosts *inventory.HostSet) {
	for ; a != nil; a = a.outer {
		if a.mayHaveFailed = inventory.Union(a.mayHaveFailed, hosts); a.recovers {
			return
		}
	}
}

// endsInFailure is true of a rescue section that tidies up, and then gives up.
func endsInFailure(rescue []*node) bool {
	return slices.ContainsFunc(rescue, func(one *node) bool {
		task := one.task
		return task != nil && task.Module == "fail" && task.Loop == nil && len(task.When)+len(task.Tags) == 0 && task.Keywords.Get("failed_when") == nil &&
			(vars.Site{Task: task, Frame: one.frame}).Keyword("ignore_errors") == nil
	})
}

func (s cursor) forcesHandlers() bool {
	return s.Flag(s.Play.Keywords.Get("force_handlers"), vars.No) != vars.No || s.Run.Command.Has("--force-handlers") || s.Run.Settings().IsOn("DEFAULT_FORCE_HANDLERS")
}

// skippable returns a write as one that a failure may skip: that of an earlier task, or with breaks that of its own.
func (s cursor) skippable(w vars.Write, breaks bool) vars.Write {
	if breaks && s.Flag(s.Keyword("ignore_errors"), vars.No) != vars.No {
		w.Binding = w.SkippedBy(&vars.Attempt{})
	}
	for a := s.attempt; a != nil; a = a.outer {
		if breaks || a.mayHaveFailed != nil && s.IsIn(a.mayHaveFailed) {
			w.Binding = w.SkippedBy(&a.Attempt)
		}
		breaks = breaks && !a.recovers
	}
	return w
}

// unlessSkipped guards a change to the inventory that a rescued failure may skip.
func (s cursor) unlessSkipped() cursor {
	for a := s.attempt; a != nil; a = a.outer {
		if a.recovers && a.mayHaveFailed != nil && s.IsIn(a.mayHaveFailed) {
			return s.guarded(vars.Unsure(value.Outcome.Because("a rescue")))
		}
	}
	return s
}
