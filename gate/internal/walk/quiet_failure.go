package walk

import (
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// A failure that a rescue or ignore_errors gets over is a way to skip work in silence, so it counts as a decision.
// The gate may have misjudged it, so the walk still goes through that work, under a guard of the kind Failing.

// noteQuietFailure is told of each turn of a task, before the hosts are sent anywhere.
func (v *visit) noteQuietFailure(s cursor, step *plan.Step) {
	if s.focus.Exact || !step.InReach || s.OnStandby() || !s.survivesFailure() {
		return
	}
	guard, doesNoWork := s.failingByOverride(step)
	if guard == nil {
		return
	}
	if doesNoWork {
		step.Guards = append(slices.Clip(step.Guards), guard)
	}
	made, ignored := vars.Decision{Site: s.Site, Guard: guard}, s.Flag(s.Keyword("ignore_errors"), vars.No)
	guard.Standby = guard.Standby && ignored != vars.Maybe
	if ignored != vars.No && doesNoWork {
		s.Run.Decisions = append(s.Run.Decisions, made)
	}
	if ignored != vars.Yes && s.rescue != nil {
		s.rescue.byOverride = append(s.rescue.byOverride, made)
		v.later(func() { s.play.stop(s.Hosts(), s.rescue, []*vars.Guard{guard}) })
	}
}

// failingByOverride is nil unless an override makes the step fail wherever it runs. doesNoWork says that its module is never called.
func (s cursor) failingByOverride(step *plan.Step) (guard *vars.Guard, doesNoWork bool) {
	e := s.endingWith(func() []*vars.Reading { return slices.Concat(step.Args, step.Templates) })
	// Only a sure failure may take work out of the changes. A run may make a file that is missing.
	isSure := s.Sure() && e.fails == vars.Yes
	if e.broken != nil {
		e.causes = []*vars.Reading{e.broken.Holding(e.broken.Value.Missing())}
	} else if e.broken = s.unusableReading(); e.broken != nil {
		e.causes = []*vars.Reading{e.broken}
	} else if e.fails != vars.Yes {
		return nil, false
	}
	if inside := s.guardsInsideRescue(); vars.AllSure(inside) {
		e.causes = append(e.causes, readingsOf(inside)...)
	}
	guard = &vars.Guard{Kind: vars.Failing, Truth: vars.Maybe, Task: s.Task, Standby: isSure}
	for _, cause := range slices.Backward(e.causes) {
		if marks := cause.Value.AllMarks().From(value.FromOverride); len(marks) > 0 {
			guard.Reading, guard.Marks = cause, guard.Marks.Union(marks.As(value.Choice))
		}
	}
	if guard.Reading == nil {
		return nil, false
	}
	return guard, e.broken != nil
}

// unusableReading is a loop over what is no list, or the name of a file that the repo lacks.
func (s cursor) unusableReading() *vars.Reading {
	if s.Task.Loop != nil && s.turnIndex == 0 {
		if list := s.loopList(); isNoList(list) {
			return list
		}
	}
	// Only this module reports a missing file as a result, which failed_when can overrule.
	if fails := s.Keyword("failed_when"); s.Task.Module == "include_vars" && fails != nil && fails.Kind == value.Bool && !fails.Bool {
		return nil
	}
	if s.Task.Module == "include_vars" || s.Task.Module == "include_tasks" {
		if name, files, sure := s.namedFiles(); sure && len(files) == 0 {
			return name
		}
	} else if file := s.sentFile(); file != nil && file.isTemplate && file.isChosen() {
		// A build or an earlier task may make any other file, and one that a whole path names.
		if name := s.nameOf(file); name != nil && name.Value.Known() && !filepath.IsAbs(name.Value.Str()) && len(s.sourceFiles(file, name)) == 0 {
			return name
		}
	}
	return nil
}

// guardsInsideRescue lead to the task, and not to all of the outermost block that may rescue it.
func (s cursor) guardsInsideRescue() []*vars.Guard {
	outermost := s.rescue
	if outermost == nil {
		return nil
	}
	for outermost.outer != nil {
		outermost = outermost.outer
	}
	return slices.DeleteFunc(slices.Clone(s.Guards), func(guard *vars.Guard) bool {
		return guard.Task == nil || guard.Kind == vars.Failing || outermost.block.IsUnder(guard)
	})
}

// endAfterQuietFailures is told that a rescue section ends the play for the cursor's hosts.
func (v *visit) endAfterQuietFailures(s cursor) {
	if r := s.rescuing; r != nil && r.surelyLeadsTo(s) {
		for _, made := range r.byOverride {
			v.later(func() { s.play.stop(made.Hosts().Within(s.Hosts()), nil, []*vars.Guard{made.Guard}) })
		}
	}
}

func isQuietFailure(stopped stop) bool {
	return len(stopped.guards) == 1 && stopped.guards[0].Kind == vars.Failing
}

// settleQuietFailures ends a block. Where its hosts do not get over a failure, a block around it still may.
func (s cursor) settleQuietFailures(ended *rescue, recovers bool) {
	switch {
	case recovers:
		s.Run.Decisions = append(s.Run.Decisions, ended.byOverride...)
	case s.rescue != nil:
		s.rescue.byOverride = append(s.rescue.byOverride, ended.byOverride...)
		for _, made := range ended.byOverride {
			s.play.stop(made.Hosts(), s.rescue, []*vars.Guard{made.Guard})
		}
	}
}
