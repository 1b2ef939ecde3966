package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// explained is the hosts that have had their answer. A host gets it where it first comes to the place that was asked about.
type explained struct {
	hosts *inventory.HostSet
	// recent are classes that may still narrow. The hosts that they lose come round in their turn.
	recent []*vars.Class
	order  int
	// tentative has the answers that a later time at the task may put in doubt.
	tentative []*arrival
	// stopped has the checks that hosts are sure to fail, where nothing rescues them.
	stopped []failedCheck
}

type failedCheck struct {
	class *vars.Class
	pos   source.Pos
}

func (s cursor) noteStopped(e ending) {
	if host, listed := s.Run.FindHost(s.focus.Explain.Host); s.focus.Explain.Host != "" && (!listed || !s.IsIn(s.Run.Single(host))) {
		return
	}
	s.explained.stopped = append(s.explained.stopped, failedCheck{s.Class, s.Task.Pos})
	if e.broken == nil {
		host, _ := s.Host()
		s.WouldFail(source.Errorf(s.Task.Pos, "Ansible would stop here for %s", s.Run.Inventory.Name(host)))
	}
}

// doubts says why the cursor's hosts may not come here.
func (s cursor) doubts(step *plan.Step) (open []*vars.Guard) {
	if step == nil {
		return nil
	}
	for _, failed := range s.explained.stopped {
		if failed.class != s.Class && s.IsIn(failed.class.Hosts()) {
			open = append(open, vars.Unsure(value.Fails.Because("the check at "+failed.pos.String()+" fails with these values")))
		}
	}
	return append(open, openGuards(step)...)
}

func openGuards(step *plan.Step) []*vars.Guard {
	return slices.DeleteFunc(slices.Clone(step.Guards), func(guard *vars.Guard) bool { return guard.Truth == vars.Yes })
}

func (w *walker) explainsTask() bool { return w.focus.Explain != nil && w.focus.Explain.Task != "" }

// isAskedAbout takes a task's name as it is written, or as Ansible prints it.
func (s cursor) isAskedAbout() bool {
	if !s.explainsTask() {
		return false
	}
	question := s.focus.Explain
	name := s.Task.Name
	if written := s.Task.Keywords.Get("name"); name != question.Task && written != nil && jinja.IsTemplate(written) {
		name = s.Without().Evaluate("name", written).Value.Text
	}
	roles := s.Roles()
	is := name == question.Task || len(roles) > 0 && roles[0]+" : "+name == question.Task
	if is && !slices.Contains(s.plan.TaskNames, question.Task) {
		s.plan.TaskNames = append(s.plan.TaskNames, question.Task)
	}
	return is
}

// explain answers the Focus's question, if this is the place for it.
func (s cursor) explain(step *plan.Step) {
	question, done := s.focus.Explain, &s.explained
	if question == nil || (s.Task == nil) != (question.Task == "") || s.Task != nil && !s.isAskedAbout() {
		return
	}
	if done.order != s.Order || s.Task != nil && (s.Task.Loop != nil || s.Task.Plugin().Is(catalogue.Steers)) {
		done.hosts, done.recent, done.order = inventory.Union(done.hosts, vars.HostsOf(done.recent)), nil, s.Order
	}
	if question.EveryPlay {
		s.plan.Explained = append(s.plan.Explained, answer(s.On(s.Hosts()), question))
		return
	}
	open := s.doubts(step)
	hosts := s.Hosts()
	if question.Host != "" {
		host, listed := s.Run.FindHost(question.Host)
		if !listed || !hosts.Has(host) {
			return
		}
		hosts = s.Run.Single(host)
	}
	var unsure []*vars.Guard
	if step != nil {
		unsure = openGuards(step)
	}
	s.arriveAgain(hosts.Within(done.hosts), unsure)
	if hosts = hosts.Without(done.hosts); hosts == nil {
		return
	}
	// The hosts of the class as it stands now are explained, even if what the task reads next narrows it.
	there := s.On(hosts)
	done.recent = append(done.recent, there.Class)
	answered := answer(there, question)
	if answered.Open = open; len(unsure) > 0 {
		done.tentative = append(done.tentative, &arrival{answered, hosts, unsure})
	}
	s.plan.Explained = append(s.plan.Explained, answered)
	if question.Host != "" && s.Task == nil && len(question.Names) == 0 {
		s.Run.Fail(errAnswered)
	}
}

func answer(s *vars.Scope, question *plan.Question) *plan.Explained {
	answered := &plan.Explained{Class: s.Class, Order: s.Order, Failure: s.Run.Failure, Inventory: s.Run.Inventory}
	asked := question.Names
	if len(asked) == 0 {
		asked = s.Names()
	}
	for _, name := range asked {
		s.Each(func(one *vars.Scope) {
			read := one.Received
			if question.Raw && (!question.EveryPlay || !names.DecidesConnection(name)) {
				read = one.Raw
			}
			if reading := read(name); reading.Winner != nil || len(question.Names) > 0 {
				answered.Variables = append(answered.Variables, plan.Variable{Class: one.Class, Reading: reading, Definitions: slices.Collect(one.Bindings(name))})
			}
		})
	}
	return answered
}
