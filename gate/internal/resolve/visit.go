package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

const exactClasses = 16

// visit is one task as it is evaluated for each class in turn.
type visit struct {
	// first is the host that decides a task which runs once.
	first    inventory.HostID
	deferred []func()
	// added is work that needs the additions to be in the inventory.
	added     []func()
	includes  includes
	additions []inventory.Addition
	ran       []*HostSet
}

// later puts work off until every class is final, and none can see what another did.
func (v *visit) later(work func()) { v.deferred = append(v.deferred, work) }

// effectOf returns what a module does to the run's variables, hosts or order of tasks. For most it is nil.
func effectOf(module string) func(*visit, *Scope) {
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

// Steers reports whether a module changes the run's variables, hosts or order of tasks.
func Steers(module string) bool { return effectOf(module) != nil }

// IsBookkeeping reports whether a module does no work on any host.
func IsBookkeeping(module string) bool {
	return effectOf(module) != nil || slices.Contains([]string{"debug", "assert", "fail", "pause", "set_stats", "validate_argument_spec"}, module)
}

// GathersFacts reports whether a module is the one that gathers a host's facts.
func GathersFacts(module string) bool { return module == "setup" || module == "gather_facts" }

// visit evaluates the scope's task, and returns the hosts on which it surely ran.
func (s *Scope) visit() []*HostSet {
	task, run := s.Task, s.Run
	if run.err != nil || s.isCounted() && !run.spend(task.Pos) {
		return nil
	}
	if name := task.Keywords.Get("name"); s.Dependence().Lookup && name != nil {
		// Ansible prints the name, and so runs its lookups, even of a task that every host skips.
		s.over(run.Single(s.firstHost())).Evaluate("name", name)
	}
	needed := effectOf(task.Module) != nil || task.Module == "fail" && s.rescued() || s.linkSourceFile()
	matters := func() bool { return needed || run.Hooks.Matters != nil && run.Hooks.Matters(s) }
	v := &visit{first: s.firstHost()}
	passed := []*HostSet{s.class.hosts}
	// What a task notifies or registers is worth evaluating for a few classes, which for most repos is all of them.
	if matters() || task.Keywords.Get("notify") != nil || task.Keywords.Get("register") != nil {
		classes := 0
		passed = s.Some(func(one *Scope) bool {
			v.class(one)
			classes++
			return classes < exactClasses || matters()
		})
	}
	if hosts := Union(passed...); hosts != nil {
		v.pass(s.over(hosts))
	}
	v.finish(s)
	return v.ran
}

func (s *Scope) rescued() bool {
	return slices.ContainsFunc(s.Enclosing(), func(block *playbook.Task) bool { return len(block.Rescue) > 0 })
}

func (s *Scope) firstHost() inventory.HostID {
	if i := slices.IndexFunc(s.play.order, s.class.hosts.Has); i >= 0 {
		return s.play.order[i]
	}
	return s.host
}

// class evaluates the task for the scope's first host, and so for all that resolve alike.
func (v *visit) class(s *Scope) {
	s.pending = new([]write)
	for _, stopped := range s.play.stops {
		if s.isIn(stopped.hosts) {
			s.guards = append(slices.Clip(s.guards), stopped.guards...)
		}
	}
	var outcome outcome
	for turn := range s.turns(&outcome) {
		guards, runs := turn.test(slices.Concat(s.frame.when, conditions(s.Task.When)))
		turn = turn.guarded(guards...)
		outcome.add(turn, runs)
		if runs {
			v.turn(turn)
		}
		if turn.breaks() {
			break
		}
	}
	if s.Task.Keywords.Get("register") != nil {
		s.register(outcome)
	}
	v.later(func() { v.commit(s) })
}

// turn is one run of the task's module.
func (v *visit) turn(s *Scope) {
	s.linkChosenSource()
	s.tell(s.Run.Hooks.Task)
	if effect := effectOf(s.Task.Module); effect != nil {
		effect(v, s)
	} else if s.Task.Module == "fail" {
		v.fail(s)
	}
	v.notify(s)
	if s.rescued() && !IsBookkeeping(s.Task.Module) {
		marks, _ := s.output(s.Run.resultOrigin(s.Task, value.NewString("ansible_failed_result").At(s.Task.Pos)))
		s.play.failedOutput = s.play.failedOutput.Union(marks)
		s.Run.graph.mark("ansible_failed_result", marks)
	}
	if s.Sure() {
		v.later(func() { v.ran = append(v.ran, s.Hosts()) })
	}
}

// pass takes the task as one that may have run, without evaluating it.
func (v *visit) pass(s *Scope) {
	s.tell(s.Run.Hooks.Passed)
	if !s.IsConditional() && s.Task.Loop == nil && s.Sure() {
		v.ran = append(v.ran, s.Hosts())
	}
	if s.Task.Keywords.Get("notify") == nil && s.Task.Keywords.Get("register") == nil {
		return
	}
	s.guarded(unsure("a condition")).Each(func(one *Scope) {
		one.pending = new([]write)
		v.notify(one)
		if s.Task.Keywords.Get("register") != nil {
			one.register(outcome{turns: []turnOutcome{{one, true}}, unevaluated: true})
		}
		v.later(func() { v.commit(one) })
	})
}

// commit stores what a class wrote.
func (v *visit) commit(s *Scope) {
	hosts := s.Hosts()
	anyMayBeFirst := false
	if len(*s.pending) > 0 && s.runsOnce() {
		if anyMayBeFirst = s.play.shuffled && hosts != s.play.hosts; !anyMayBeFirst && !hosts.Has(v.first) {
			return
		}
		hosts = s.play.running(s.play.hosts)
	}
	for _, w := range *s.pending {
		if anyMayBeFirst {
			w.Maybe, w.hangsOn = true, nil
		}
		target, into := hosts, s.Run.setFacts
		if w.hosts != nil {
			target = w.hosts
		}
		if w.Level == value.IncludeVars {
			into = s.Run.includeVars
		}
		into.put(s.Task, target, w.Binding)
	}
}

func (s *Scope) runsOnce() bool {
	return s.play.Keywords.Get("serial") == nil && s.Flag(s.Keyword("run_once"), No) == Yes
}

func (v *visit) finish(s *Scope) {
	for i := 0; i < len(v.deferred); i++ {
		v.deferred[i]()
	}
	if module := playbook.BaseName(s.Task.Module); !IsBookkeeping(module) {
		s.Run.hostFacts.contacted = true
		s.Run.hostFacts.gathered = s.Run.hostFacts.gathered || GathersFacts(module)
		if strings.HasSuffix(module, "_facts") && !slices.Contains([]string{"gather_facts", "package_facts", "service_facts", "mount_facts"}, module) {
			s.Run.blind(value.CommandLineOption, "the module "+module+" may return it as a fact")
		}
	}
	s.addToInventory(v.additions)
	for _, work := range v.added {
		work()
	}
	v.ran = append(v.ran, v.includes.walk(s)...)
}
