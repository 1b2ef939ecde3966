package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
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
	if s.attempt != start.attempt && !s.attempt.recovers {
		s.Run.Settle(&s.attempt.Attempt)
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

func (s cursor) mayHaveLeft(a *attempt) bool {
	return a.mayHaveFailed != nil && s.IsIn(a.mayHaveFailed)
}

// rescuing is a rescue section while it is walked. Many only tidy up, and then give up.
type rescuing struct {
	start   cursor
	givesUp bool
	// byOverride is that of the block's body.
	byOverride []vars.Decision
}

// surelyLeadsTo reports whether no guard that is open lies between the start of the section and a task in it.
func (r *rescuing) surelyLeadsTo(s cursor) bool {
	return vars.AllSure(s.Guards[min(len(s.Guards), len(r.start.Guards)):])
}

// noteGivingUp is told of each task of a rescue section.
func (s cursor) noteGivingUp() {
	r, task := s.rescuing, s.Task
	if r == nil || task.Module != "fail" || task.Loop != nil || len(task.When) > 0 || s.Keyword("failed_when") != nil || s.Keyword("ignore_errors") != nil {
		return
	}
	r.givesUp = r.givesUp || s.attempt == r.start.attempt && !s.Frame.InHandler && len(s.Frame.When) == len(r.start.Frame.When) &&
		r.surelyLeadsTo(s) && r.start.Hosts().Without(s.Hosts()) == nil
}

func (s cursor) forcesHandlers() bool {
	return s.Flag(s.Play.Keywords.Get("force_handlers"), vars.No) != vars.No || s.Run.Command.Has("--force-handlers") || s.Run.Settings().IsOn("DEFAULT_FORCE_HANDLERS")
}

// skippable returns a write as one that a failure may skip: that of an earlier task, or with breaks that of its own.
// Under --step, so may whoever answers its questions.
func (s cursor) skippable(w vars.Write, breaks bool) vars.Write {
	if breaks && s.Flag(s.Keyword("ignore_errors"), vars.No) != vars.No || !s.focus.Exact && s.Run.Command.Has("--step") {
		w.Binding = w.SkippedBy(&vars.Attempt{})
	}
	w.OnStandby = w.OnStandby || slices.ContainsFunc(s.Guards, func(guard *vars.Guard) bool { return guard.Standby && guard.Doubted }) && !s.holdsOverride(w)
	for a := s.attempt; a != nil; a = a.outer {
		if breaks || s.mayHaveLeft(a) {
			w.Binding = w.SkippedBy(&a.Attempt)
		}
		breaks = breaks && !a.recovers
	}
	return w
}

// mayBeSkipped reports whether a failure may keep the hosts from the task, and they still go on with the run.
func (s cursor) mayBeSkipped() bool {
	for a := s.attempt; a != nil; a = a.outer {
		if a.recovers && s.mayHaveLeft(a) {
			return true
		}
	}
	return false
}

// leftAttempts are those that a failure may have taken the hosts out of, before this task.
func (s cursor) leftAttempts() (left []*vars.Attempt) {
	for a := s.attempt; a != nil; a = a.outer {
		if s.mayHaveLeft(a) {
			left = append(left, &a.Attempt)
		}
	}
	return left
}
