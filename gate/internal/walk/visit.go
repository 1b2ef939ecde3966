package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// visit is one task as it is evaluated for each class in turn.
type visit struct {
	// once is nil for a task that each host takes for itself.
	once *once
	// described says that the Focus reaches the task.
	described bool
	// apart says that each turn of its loop is evaluated for classes of its own.
	apart bool
	// readsFacts says that it may read a fact which the run has not gathered.
	readsFacts bool
	// readsOwnResult says that a turn of its loop may read what the one before has registered.
	readsOwnResult bool
	deferred       []func()
	includes       includes
	joining        vars.Joining
	// delegated has the first class to set each variable of another host.
	delegated map[delegatedWrite]*vars.Class
	ran       []*inventory.HostSet
}

// factClasses is how many classes a task is evaluated for, where only the facts that it reads are of interest.
const factClasses = 3

// later puts work off until every class is final, and none can see what another did.
func (v *visit) later(work func()) { v.deferred = append(v.deferred, work) }

// effectOf returns what a module does to the run's variables, hosts or order of tasks. For most it is nil.
func effectOf(module string) func(*visit, cursor) {
	switch module {
	case "set_fact":
		return (*visit).setFact
	case "include_vars":
		return (*visit).includeVars
	case "include_tasks", "include":
		return (*visit).includeTasks
	case "include_role":
		return (*visit).includeRole
	case "add_host":
		return (*visit).addHost
	case "group_by":
		return (*visit).groupBy
	case "meta":
		return (*visit).meta
	}
	return nil
}

// visit evaluates the cursor's task, and returns the hosts on which it surely ran.
func (s cursor) visit() []*inventory.HostSet {
	task, run := s.Task, s.Run
	if run.Err != nil || s.IsCounted() && !s.spend(task.Pos) {
		return nil
	}
	s.FollowVarsFiles()
	if name := task.Keywords.Get("name"); s.Dependence().Lookup && name != nil {
		// Ansible prints the name, and so runs its lookups, even of a task that every host skips.
		s.Over(run.Single(s.firstHost())).Evaluate("name", name)
	}
	steers := task.Plugin().Is(catalogue.Steers) || s.failureMatters() || s.linkSourceFile()
	v := &visit{once: s.runsOnce(), described: s.describes(), readsFacts: s.mayLackFacts(), readsOwnResult: s.readsOwnResult()}
	if v.once != nil && v.once.others.Standby && s.focus.Exact {
		s = s.over(v.once.firsts)
	}
	exact := steers || v.described && !s.focus.Failures || s.isAskedAbout()
	v.apart = exact && s.turnsStandAlone()
	passed, classes := []*inventory.HostSet{s.Hosts()}, 0
	// What a task notifies or registers is worth evaluating for a few classes, which for most repos is all of them.
	if exact || v.described || v.readsFacts || s.leavesTraces() {
		passed = s.Some(func(one *vars.Scope) bool {
			v.class(s.moved(one))
			classes++
			v.readsFacts = v.readsFacts && classes < factClasses
			return exact || classes < source.ExactClasses.Max && (v.described || v.readsFacts || s.leavesTraces()) || s.focus.Explain != nil
		})
	}
	if s.focus.Overrides && classes > 0 && !steers && !s.leavesTraces() && !s.followsOverrides(s.dependence()) {
		s.plan.OutOfReach = append(s.plan.OutOfReach, &plan.Step{Site: s.Site})
	}
	if hosts := inventory.Union(passed...); hosts != nil {
		v.pass(s.over(hosts))
	}
	v.finish(s)
	return v.ran
}

// leavesTraces is true of a task that later ones can tell has run.
func (s cursor) leavesTraces() bool {
	return s.Keyword("notify") != nil || s.Task.Keywords.Get("register") != nil
}

func (s cursor) firstHost() inventory.HostID {
	if i := slices.IndexFunc(s.play.Order, s.Hosts().Has); i >= 0 {
		return s.play.Order[i]
	}
	host, _ := s.Host()
	return host
}

// class evaluates the task for the cursor's first host, and so for all that resolve alike.
func (v *visit) class(s cursor) {
	s.StartTask()
	s = v.once.taker(s)
	for _, stopped := range s.play.stops {
		if s.IsIn(stopped.hosts) {
			s = s.guarded(stopped.guards...)
		}
	}
	var outcome outcome
	s.turns(&outcome, v.apart, func(turn cursor) vars.Truth {
		guards, runs := turn.Test(slices.Concat(s.Frame.When, vars.Conditions(s.Task.When)))
		turn = turn.guarded(guards...)
		var ended ending
		if runs {
			ended = v.turn(turn)
		}
		if !v.apart {
			outcome.turns = append(outcome.turns, turnOutcome{turn, runs, ended})
		}
		if v.readsOwnResult {
			s.handOn(turnOutcome{turn, runs, ended}, outcome.unevaluated)
		}
		return turn.breaks()
	})
	if name := s.Task.Keywords.Get("register"); name != nil {
		if v.readsOwnResult {
			s.Withdraw(name.Text)
		}
		s.register(outcome)
	}
	v.later(func() { v.commit(s) })
}

// turn is one run of the task's module.
func (v *visit) turn(s cursor) ending {
	// A template that only now has a name may read what the task itself does not.
	v.described = s.linkChosenSource() && s.describes() || v.described
	step := s.recordStep(v.described, append(v.once.doubts(s), s.afterChecks()...)...)
	if v.readsFacts {
		s.readFacts()
	}
	written, ended := len(s.Pending()), s.ending()
	v.noteQuietFailure(s, step)
	if v.fail(s, ended); ended.broken != nil && s.dropsBrokenTask() {
		return ended
	}
	if effect := effectOf(s.Task.Module); effect != nil {
		effect(v, s)
	}
	step.Writes = s.silenced(s.Pending()[written:])
	step.Notifies = v.notify(s)
	if s.Rescued() {
		s.noteFailure()
	}
	if s.Sure() {
		v.later(func() { v.ran = append(v.ran, s.Hosts()) })
	}
	return ended
}

// pass takes the task as one that may have run, without evaluating it.
func (v *visit) pass(s cursor) {
	s.recordPassed()
	if !s.IsConditional() && s.Task.Loop == nil && s.Sure() {
		v.ran = append(v.ran, s.Hosts())
	}
	if !s.leavesTraces() {
		return
	}
	s.guarded(vars.Unsure(value.PastCap(source.ExactClasses))).each(func(one cursor) {
		one.StartTask()
		one = v.once.taker(one)
		v.notify(one)
		if s.Task.Keywords.Get("register") != nil {
			one.register(outcome{turns: []turnOutcome{{cursor: one, runs: true}}, unevaluated: true})
		}
		v.later(func() { v.commit(one) })
	})
}

func (s cursor) holdsOverride(w vars.Write) bool {
	return w.Value.HoldsOverride() || w.Level == value.IncludeVars && s.Run.References.OfVariable(w.Name).OnOverride()
}

func (v *visit) finish(s cursor) {
	for i := 0; i < len(v.deferred); i++ {
		v.deferred[i]()
	}
	if s.attempt != nil && !s.focus.Exact && taskMayFail(s.Task) {
		s.attempt.noteMayFail(s.Hosts())
	}
	s.noteGivingUp()
	s.NoteTask()
	s.noteGathering("")
	if module := s.Task.Plugin(); !module.Is(catalogue.Bookkeeping) {
		s.Run.NoteContact(module.Is(catalogue.GathersFacts))
		s.noteReturnedFacts(module)
	}
	v.joining.Commit(s.Scope)
	v.ran = append(v.ran, v.includes.walk(s)...)
}
