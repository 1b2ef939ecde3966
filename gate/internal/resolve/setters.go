package resolve

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// write makes a binding that later turns of the loop see at once, and later tasks once it is committed.
func (s *Scope) write(binding Binding) {
	w := write{Binding: binding.under(s.guards)}
	if delegate := s.factsDelegate(); delegate != nil {
		w.hosts = delegate
	}
	*s.pending = append(*s.pending, w)
	s.Run.graph.mark(w.Name, w.Marks)
	if w.Level == value.SetFact {
		s.Run.graph.mark(w.Name, w.Value.AllMarks())
	}
	if hook := s.hooks().Written; hook != nil {
		hook(s, w.Binding)
	}
}

func (s *Scope) factsDelegate() *HostSet {
	if s.Keyword("delegate_facts") == nil || effectOf(s.Task.Module) == nil || s.Flag(s.Keyword("delegate_facts"), No) != Yes {
		return nil
	}
	if delegate := s.Delegate(); delegate != nil && delegate.Value.Kind == value.String {
		if host, ok := s.Run.FindHost(delegate.Value.Text); ok {
			return s.Run.Single(host)
		}
	}
	return nil
}

// assignments evaluates the arguments of set_fact or add_host as variables, names included.
func (s *Scope) assignments(level value.Level, reserved ...string) []Binding {
	var bindings []Binding
	for _, arg := range s.Args() {
		if slices.Contains(reserved, arg.Name) {
			continue
		}
		binding := Binding{Definition: value.Definition{Name: arg.Name, Value: freeze(arg.Value), Level: level, Pos: arg.Pos}, Causes: []*Reading{arg}}
		key := s.Task.Args.Entry(arg.Name).Key
		if key != nil {
			binding.Pos = key.Pos
		}
		if key == nil || !isTemplate(key) {
			s.Run.graph.defineOnce(binding.Name, arg.Written)
			bindings = append(bindings, binding)
			continue
		}
		name := s.Evaluate("name", key)
		binding.Causes = append(binding.Causes, name)
		bindings = append(bindings, s.named(binding, name.Value)...)
	}
	return bindings
}

// named gives a binding each name that a template may make.
func (s *Scope) named(binding Binding, name *value.Value) []Binding {
	var bindings []Binding
	for _, one := range name.Alternatives() {
		if !one.Known() || one.Marks.Secret() {
			s.Run.blind(value.CommandLineOption, "a task at "+s.Task.Pos.String()+" sets a name that only a run can tell")
			continue
		}
		named := binding
		named.Name, named.Maybe, named.Marks = one.Str(), !name.Known(), name.Marks.As(value.Choice)
		// Whoever spells the name of one of Ansible's own settings has set it, whatever the value.
		if strings.HasPrefix(named.Name, "ansible_") {
			named.Value = named.Value.With(one.Marks)
		}
		bindings = append(bindings, named)
	}
	return bindings
}

func (*visit) setFact(s *Scope) {
	for _, binding := range s.assignments(value.SetFact, "cacheable") {
		s.wouldFailOn(binding.Causes[0])
		s.write(binding)
	}
	// What is cached joins ansible_facts, which from then on is not known to be empty.
	s.Run.hostFacts.contacted = s.Run.hostFacts.contacted || s.argFlag("cacheable", false)
}
