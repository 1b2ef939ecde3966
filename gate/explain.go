package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/spelling"
)

// Explain says which definition of each variable wins on each host, and what it beat.
func Explain(_ context.Context, options Options, query Query) (*Explanation, error) {
	options.progress("Reading the command")
	r, err := read(options)
	if err != nil {
		return nil, err
	}
	resolver, err := r.resolver(options)
	if err != nil {
		return nil, err
	}
	if unread := resolver.Inventory.Unread(); len(unread) > 0 {
		return nil, fmt.Errorf("%s: %s; save the output of ansible-inventory --list, and give it as --inventory-snapshot", unread[0].File, unread[0].Detail)
	}
	if query.Task != "" && len(r.proposal.Command.Playbooks) == 0 {
		return nil, fmt.Errorf("--task needs a playbook after --")
	}
	options.progress("Resolving the run")
	e := &explainer{Query: query, answers: map[string][]*answer{}}
	if !query.ShowSecrets {
		if err := r.hideSecrets(resolver); err != nil {
			return nil, err
		}
	}
	walk := r.walk()
	if walk.Hooks.PlayStart = e.playStart; query.Task != "" {
		walk.Hooks = resolve.Hooks{Matters: e.matters, Task: e.task}
	}
	run, err := resolver.Run(walk)
	if err == nil {
		err = e.failure(run)
	}
	if err != nil {
		return nil, err
	}
	return e.explanation(run), nil
}

// explainer stands at the first place where each host is to be explained.
type explainer struct {
	Query
	// done has the classes that have been explained. A host is explained where it first gets there.
	done     []*resolve.Class
	answered *resolve.HostSet
	answers  map[string][]*answer
	found    bool
	err      error
}

func (e *explainer) playStart(s *resolve.Scope) {
	hosts := e.wanted(s, s.Hosts())
	if hosts != nil {
		e.explain(s.On(hosts))
		e.answered = resolve.Union(e.answered, hosts)
	}
	if e.Host != "" && e.answered != nil {
		s.Run.Stop()
	}
}

func (e *explainer) wanted(s *resolve.Scope, hosts *resolve.HostSet) *resolve.HostSet {
	if e.Host != "" {
		host, ok := s.Run.FindHost(e.Host)
		if !ok || !hosts.Has(host) {
			return nil
		}
		hosts = s.Run.Single(host)
	}
	return hosts.Without(e.answered)
}

func (e *explainer) matters(s *resolve.Scope) bool {
	if len(e.done) > 0 && s.Task != nil {
		e.answered, e.done = resolve.Union(e.answered, resolve.HostsOf(e.done)), nil
	}
	return e.isTheTask(s) || s.Task.Keywords.Get("notify") != nil || s.Task.Keywords.Get("register") != nil
}

// isTheTask takes a task's name as it is written, or as Ansible prints it.
func (e *explainer) isTheTask(s *resolve.Scope) bool {
	name := s.Task.Name
	if name != e.Task && strings.Contains(name, "{{") {
		name = s.Without().Evaluate("name", s.Task.Keywords.Get("name")).Value.Text
	}
	roles := s.Roles()
	is := name == e.Task || len(roles) > 0 && roles[0]+" : "+name == e.Task
	e.found = e.found || is
	return is
}

func (e *explainer) task(s *resolve.Scope) {
	if !e.isTheTask(s) || len(e.done) > 0 && e.done[len(e.done)-1] == s.Class() {
		return
	}
	// The hosts of the class as it stands now are explained, even if a later turn of the loop narrows it.
	if hosts := e.wanted(s, s.Hosts()); hosts != nil {
		e.err = cmp.Or(e.err, s.Run.Failure)
		there := s.On(hosts)
		e.explain(there)
		e.done = append(e.done, there.Class())
		if resolve.Steers(s.Task.Module) || s.Task.Loop != nil {
			e.answered, e.done = resolve.Union(e.answered, resolve.HostsOf(e.done)), nil
		}
	}
}

func (e *explainer) explain(s *resolve.Scope) {
	names := e.Names
	if len(names) == 0 {
		names = s.Names()
	}
	for _, name := range names {
		s.Each(func(one *resolve.Scope) {
			reading := one.Raw(name)
			if !e.Raw {
				reading = one.Read(name)
			}
			if missing := reading.Value.Missing(); missing != nil && missing.Kind == value.Invalid && len(e.Names) > 0 && e.err == nil {
				e.err = source.Errorf(reading.Pos, "Ansible would fail on %s: %s", name, missing.Text)
			}
			if len(e.Names) > 0 || reading.Winner != nil && reading.Winner.Level != 0 {
				e.record(one, reading)
			}
		})
	}
}

func (e *explainer) failure(run *resolve.Run) error {
	_, hostExists := run.FindHost(e.Host)
	switch {
	case e.err != nil:
		return e.err
	case e.Host != "" && !hostExists:
		return fmt.Errorf("the inventory has no host %s%s", e.Host, spelling.Hint(e.Host, hostNames(run.Hosts(), resolve.NewHostSet(run.Hosts().Members("all")...))))
	case e.Task != "" && !e.found && !slices.Contains(run.TaskNames(), e.Task):
		return fmt.Errorf("the run has no task named %q%s", e.Task, spelling.Hint(e.Task, run.TaskNames()))
	}
	return nil
}

func (e *explainer) explanation(run *resolve.Run) *Explanation {
	hosts := run.Hosts()
	explanation := &Explanation{Hosts: hostNames(hosts, resolve.Union(e.answered, resolve.HostsOf(e.done)))}
	for _, name := range slices.Sorted(maps.Keys(e.answers)) {
		explanation.Variables = append(explanation.Variables, Variable{Name: name, Answers: mergeAnswers(hosts, e.answers[name])})
	}
	for _, gap := range run.Gaps {
		explanation.Unresolved = append(explanation.Unresolved, Step{File: gap.File, Line: gap.Line, Note: gap.Detail})
	}
	return explanation
}
