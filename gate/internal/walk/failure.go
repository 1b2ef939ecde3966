package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// rescue is a block that a failure inside it comes to next. It is set only where some rescue section will take that failure.
type rescue struct {
	outer *rescue
	block vars.Site
	// handles is false of a block that only runs its always section, and hands the failure on.
	handles bool
	// mayFail has the hosts that come to the rescue section only if a run says so.
	mayFail *inventory.HostSet
	// mayTurnOff has those of them that a check may send there. That is a branch of the play, and no accident.
	mayTurnOff *inventory.HostSet
	// byOverride are the failures in it that an override causes.
	byOverride []vars.Decision
}

func (s cursor) runBlock(block *node) *inventory.HostSet {
	body := s.within(block, len(block.rescue) > 0)
	if len(block.rescue)+len(block.always) > 0 {
		body = body.attempting(len(block.rescue) > 0)
	}
	ran := body.nodes(block.body)
	var failed []stop
	if body.rescue != s.rescue {
		failed = slices.DeleteFunc(s.play.resume(body.rescue), isQuietFailure)
	}
	if len(block.rescue) > 0 {
		failed, body.attempt.recovers = s.runRescue(block, failed, body.rescue)
	}
	ran = inventory.Union(ran, s.nodes(block.always))
	if body.settle(s); body.rescue != s.rescue {
		s.settleQuietFailures(body.rescue, body.attempt.recovers)
	}
	for _, one := range failed {
		s.play.stop(one.hosts, s.rescue, one.guards)
	}
	return ran
}

// within moves into the body or the rescue section of a block.
func (s cursor) within(block *node, handles bool) cursor {
	if handles || s.rescue != nil && len(block.always) > 0 {
		s.rescue = &rescue{outer: s.rescue, block: s.Site, handles: handles}
	}
	return s
}

// runRescue returns the failures of the rescue section itself that have to wait for the always section, and whether any host may get through it.
func (s cursor) runRescue(block *node, failed []stop, ofBody *rescue) (waiting []stop, recovers bool) {
	inner, unsure := s.within(block, false), ofBody.mayFail
	if !s.focus.Exact && mayFail(block.body) {
		unsure = s.Hosts()
	}
	rescue := func(start cursor) {
		start.rescuing = &rescuing{start: start, byOverride: ofBody.byOverride}
		start.nodes(block.rescue)
		recovers = recovers || start.Hosts() != nil && !start.rescuing.givesUp
	}
	for _, one := range failed {
		rescue(inner.over(one.hosts).guarded(vars.Apart(one.guards)...))
		if vars.AllSure(one.guards) {
			unsure = unsure.Without(one.hosts)
		}
	}
	rescue(inner.over(unsure).guarded(vars.Unsure(value.Outcome.Because("a rescue"))))
	if inner.rescue != s.rescue {
		waiting = s.play.resume(inner.rescue)
		s.rescue.byOverride = append(s.rescue.byOverride, inner.rescue.byOverride...)
	}
	return waiting, recovers
}

// mayFail is false of tasks that nothing but a fail task can stop, whatever their variables hold.
func mayFail(nodes []*node) bool {
	return slices.ContainsFunc(nodes, func(one *node) bool {
		if one.task == nil {
			return slices.ContainsFunc([][]*node{one.before, one.body, one.rescue, one.always}, mayFail)
		}
		return taskMayFail(one.task) && (one.task.Module != "fail" || one.task.Keywords.Get("failed_when") != nil)
	})
}

func taskMayFail(task *playbook.Task) bool {
	return !slices.Contains([]string{"debug", "set_fact", "meta"}, task.Module) || task.Keywords.Get("failed_when") != nil || metaAction(task) == "flush_handlers" ||
		len(task.When) > 0 || value.NewList(value.NewMap(task.Keywords), value.NewMap(task.Args)).Any(jinja.IsTemplate) || task.ArgsTemplate != nil
}

// failureMatters is true of a task that must be evaluated for every class, to see where the hosts go after it.
func (s cursor) failureMatters() bool {
	checks := s.Task.Module == "fail" || s.Task.Module == "assert"
	return s.rescue != nil && (s.focus.Exact || s.Task.Module == "fail") || checks && s.explainsTask()
}

// ending is whether one turn of a task fails. Its zero value is that of a turn which was not looked into.
type ending struct {
	looked bool
	fails  vars.Truth
	// broken is an argument, a condition or a loop that cannot be filled in.
	broken *vars.Reading
	// causes are the conditions by which it is sure to fail, where nothing is broken.
	causes []*vars.Reading
	// marks are those of what decides it.
	marks value.Marks
}

func (s cursor) ending() ending {
	module := s.Task.Plugin()
	if !s.failureMatters() && (!module.Is(catalogue.Bookkeeping) || s.Task.Keywords.Get("register") == nil && !s.dropsBrokenTask()) {
		return ending{fails: vars.Maybe}
	}
	return s.endingWith(func() []*vars.Reading { return slices.Concat(s.Args()) })
}

// ownGuards are the conditions and the loop of the task itself.
func (s cursor) ownGuards() []*vars.Guard {
	return slices.DeleteFunc(slices.Clone(s.Guards), func(guard *vars.Guard) bool {
		return guard.Task != s.Task || guard.Kind != vars.Testing && guard.Kind != vars.Looping
	})
}

func readingsOf(guards []*vars.Guard) (readings []*vars.Reading) {
	for _, guard := range guards {
		readings = append(readings, guard.Reading)
	}
	return readings
}

func (s cursor) endingWith(args func() []*vars.Reading) ending {
	given := readingsOf(s.ownGuards())
	if s.Task.Module == "assert" {
		if that := s.Task.Arg("that"); that != nil {
			return s.judged(given, s.expressions("that", that))
		}
	}
	return s.judged(slices.Concat(given, args()), nil)
}

// judged gives the ending of a turn that fills in given, and then asserts checks in order.
func (s cursor) judged(given, checks []*vars.Reading) ending {
	e := ending{looked: true, fails: vars.No}
	for i, reading := range slices.Concat(given, checks) {
		e.marks = e.marks.Union(reading.Value.AllMarks().As(value.Choice))
		switch missing := reading.Value.Missing(); {
		case reading.InDoubt(), reading.Unsteady != vars.Steady, missing != nil && missing.Kind < value.Undefined:
			e.fails = vars.Maybe
		case missing != nil:
			if i < len(given) && e.fails == vars.Maybe && slices.ContainsFunc(s.Guards, func(guard *vars.Guard) bool { return guard.Reading == given[0] }) {
				// A condition before it may skip the task.
				return e
			}
			e.fails, e.broken = vars.Yes, reading
			return e
		case i >= len(given) && !reading.Value.Truthy():
			e.fails, e.causes = vars.Yes, []*vars.Reading{reading}
			return s.overruled(e)
		}
	}
	switch s.Task.Module {
	case "fail":
		e.fails = vars.Yes
	case "assert", "debug", "set_fact", "meta", "add_host", "group_by":
	case "include_vars", "include_tasks":
		e.fails = max(e.fails, s.lacksFile())
	default:
		e.fails = vars.Maybe
	}
	return s.overruled(e)
}

// namedFiles are those that an include may find.
func (s cursor) namedFiles() (name *vars.Reading, files []string, sure bool) {
	name, dirs := s.Arg(catalogue.FreeFormParameter, "file"), s.TaskDirs()
	if s.Task.Module == "include_vars" {
		dirs = s.SearchDirs("vars")
	}
	if name == nil {
		return nil, nil, false
	}
	files, sure = s.Without().Locate(name, dirs, s.Run.Project.DataFile)
	return name, files, sure
}

func (s cursor) lacksFile() vars.Truth {
	switch _, files, sure := s.namedFiles(); {
	case sure && len(files) > 0:
		return vars.No
	case sure && s.Task.Module == "include_vars" && !s.Run.MayHaveMadeFiles():
		return vars.Yes
	}
	return vars.Maybe
}

// overruled lets failed_when have the last word.
func (s cursor) overruled(e ending) ending {
	written := playbook.AsList(s.Keyword("failed_when"))
	if len(written) == 0 {
		return e
	}
	guards, holds := s.testResult(written)
	switch e.marks = e.marks.Union(vars.Binding{}.Under(guards).Marks); {
	case !holds && e.fails != vars.Maybe, !holds && !s.Task.Plugin().Is(catalogue.Bookkeeping):
		e.fails = vars.No
	case holds && vars.AllSure(guards):
		e.fails, e.causes = vars.Yes, readingsOf(guards)
	default:
		e.fails = vars.Maybe
	}
	return e
}

// survivesFailure reports whether the hosts go on after the task has failed.
func (s cursor) survivesFailure() bool {
	return s.rescue != nil || s.Flag(s.Keyword("ignore_errors"), vars.No) != vars.No
}

// dropsBrokenTask is true where a task that cannot be filled in is taken to do nothing, and the hosts to go on.
func (s cursor) dropsBrokenTask() bool {
	return (s.focus.Exact || s.focus.Failures) && s.survivesFailure()
}

// fail sends the hosts that fail towards a rescue. With none they go on, so that a check which the gate misjudges cannot hide the tasks after it.
func (v *visit) fail(s cursor, e ending) {
	ignored := vars.No
	if e.looked && e.fails != vars.No {
		ignored = s.Flag(s.Keyword("ignore_errors"), vars.No)
	}
	if !e.looked || e.fails == vars.No || ignored == vars.Yes {
		return
	}
	// What is broken fails the task, whatever it would have decided.
	guards := slices.DeleteFunc(slices.Clone(s.Guards), func(guard *vars.Guard) bool { return guard.Reading == e.broken })
	sure := e.fails == vars.Yes && ignored == vars.No
	// Where a fact decides a fail task, the rescue lets a host skip the rest of the block in silence.
	byFact := s.Task.Module == "fail" && len(vars.Binding{}.Under(guards).Marks.From(value.FromFact)) > 0
	switch {
	case s.rescue == nil:
		if sure && vars.AllSure(guards) && s.focus.Explain != nil {
			s.noteStopped(e)
		}
	case sure && !s.OnStandby() && (byFact || vars.AllSure(guards) && (s.focus.Exact || s.Task.Module == "fail")):
		v.later(func() { s.play.stop(s.Hosts(), s.rescue, vars.Unless(guards)) })
		if v.once != nil {
			// Releases differ on whether the rest of the batch fails with it.
			v.later(func() { s.noteMayFail(s.play.BatchesOf(s.Hosts())) })
		}
	default:
		v.later(func() { s.noteMayFail(s.Hosts()) })
	}
}

// noteMayFail records that hosts may fail at the cursor's task.
func (s cursor) noteMayFail(hosts *inventory.HostSet) {
	r := s.rescue
	for !r.handles {
		r = r.outer
	}
	r.mayFail = inventory.Union(r.mayFail, hosts)
	if s.focus.Exact {
		s.attempt.noteMayFail(hosts)
	}
	if task := s.Task; s.focus.Exact && (task.Module == "fail" || task.Module == "assert" || task.Plugin().Is(catalogue.Bookkeeping) && s.Keyword("failed_when") != nil) {
		r.mayTurnOff = inventory.Union(r.mayTurnOff, hosts)
	}
}

// afterChecks has the guard of a step that an earlier check in its block may skip.
func (s cursor) afterChecks() []*vars.Guard {
	for r := s.rescue; r != nil; r = r.outer {
		if r.mayTurnOff != nil && s.IsIn(r.mayTurnOff) {
			return []*vars.Guard{vars.Unsure(value.Outcome.Because("whether a check earlier in the block fails"))}
		}
	}
	return nil
}
