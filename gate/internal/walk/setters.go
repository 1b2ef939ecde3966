package walk

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// write sets a variable for the task's hosts, or for those that delegate_facts names.
func (s cursor) write(w vars.Write) { s.writeUnless(false, w) }

// writeUnless is write for a task that may break before it sets anything.
func (s cursor) writeUnless(mayBreak bool, w vars.Write) {
	w = s.skippable(w, mayBreak)
	w.Maybe = w.Maybe || s.mayLeaveOverride(w)
	delegate, isSure := s.factsDelegate()
	if w.Maybe = w.Maybe || delegate != nil && !isSure; !isSure {
		s.Set(w)
	}
	if delegate == nil {
		return
	}
	names := delegate.Value.Alternatives()
	if delegate.HangsOnHosts() {
		names, w.Maybe = append(slices.Clip(names), value.GiveUp(delegate.Doubt)), true
	}
	for _, name := range names {
		host, listed := s.Run.FindHost(name.Text)
		if w.Maybe = w.Maybe || !delegate.Value.Known(); listed && name.Kind == value.String {
			w.Hosts = s.Run.Single(host)
		} else if w.Hosts = nil; name.Kind == value.Unknown || !name.Known() && s.holdsOverride(w) {
			w.Hosts = s.Run.AnyDelegate()
		}
		s.Set(w)
	}
}

// mayLeaveOverride is true where a run that goes otherwise could skip a write, and go on with an override still in the variable.
// Ansible reads some variables with no template in between.
func (s cursor) mayLeaveOverride(w vars.Write) bool {
	if s.focus.Exact || !s.Run.FollowsAnything() || s.Run.ExtraVars.Get(w.Name) != nil {
		return false
	}
	unsteady := s.unsteadiness()
	maySkip := s.attempt != nil || s.mayBeLeftOut || s.Frame.InHandler || s.survivesFailure() || s.play.HostsDoubt.Cause != 0 && s.Keyword("run_once") != nil ||
		unsteady >= vars.ByOtherHosts
	mayBeUnseen := s.Run.Wary && unsteady == vars.ByUnseenSetter
	return (maySkip || mayBeUnseen) && s.Without().Read(w.Name).Value.HoldsOverride() && (maySkip || s.Run.GoesFurther())
}

// unsteadiness is the gravest of the conditions that are taken to hold on the way to the cursor.
func (s cursor) unsteadiness() (gravest vars.Unsteadiness) {
	for _, guard := range s.Guards {
		if guard.Truth == vars.Yes {
			gravest = max(gravest, guard.Reading.Unsteady)
		}
	}
	return gravest
}

// factsDelegate is the host that may get what the task sets, if any. isSure says that the task's own host then does not.
func (s cursor) factsDelegate() (delegate *vars.Reading, isSure bool) {
	if !s.Task.Plugin().Is(catalogue.Steers) {
		return nil, false
	}
	delegates := s.Flag(s.Keyword("delegate_facts"), vars.No)
	if delegates != vars.No {
		delegate = s.Delegate()
	}
	return delegate, delegate != nil && delegates == vars.Yes
}

// assignments evaluates the arguments of set_fact or add_host as variables, names included.
func (s cursor) assignments(level value.Level) (writes []vars.Write) {
	stored := s.Stored
	if level == value.SetFact {
		stored = s.AsFact
	}
	args, unnamed := s.Args()
	for _, dropped := range s.omitted(args) {
		s.Decide(vars.Omitting, vars.No, dropped)
	}
	for _, arg := range args {
		if s.Task.Plugin().Parameter(arg.Name).Type != "" {
			continue
		}
		binding := vars.Binding{Definition: value.Definition{Name: arg.Name, Value: stored(arg), Level: level, Pos: arg.Pos}, Causes: []*vars.Reading{arg}}
		binding.Value, binding.Maybe = vars.Given(binding.Value), vars.MayBeOmitted(binding.Value)
		key := s.Task.Args.Entry(arg.Name).Key
		if key != nil {
			binding.Pos = key.Pos
		}
		if key == nil || !jinja.IsTemplate(key) {
			s.Run.References.DefineOnce(binding.Name, arg.Written)
			writes = append(writes, vars.Write{Binding: binding})
			continue
		}
		name := s.Evaluate("name", key)
		s.noteChosenName(name)
		binding.Causes = append(binding.Causes, name)
		writes = append(writes, s.named(binding, name.Value)...)
	}
	for _, table := range unnamed {
		held := value.GiveUp(value.RunTimeName.Because("a variable that a template names"), table.Value)
		binding := vars.Binding{Definition: value.Definition{Value: held, Level: level, Pos: table.Pos}, Causes: []*vars.Reading{table}}
		writes = append(writes, s.named(binding, value.GiveUp(held.Reason()))...)
	}
	return writes
}

// noteChosenName records an override that picks which variables a task sets, and so which it does not.
func (s cursor) noteChosenName(name *vars.Reading) {
	if name != nil && len(name.Value.AllMarks().From(value.FromOverride)) > 0 {
		s.Decide(vars.Omitting, vars.No, name)
	}
}

// named gives a binding each name that a template may make.
func (s cursor) named(binding vars.Binding, name *value.Value) (writes []vars.Write) {
	for _, one := range name.Alternatives() {
		w := vars.Write{Binding: binding}
		w.Maybe, w.Marks = w.Maybe || !name.Known(), name.Marks.As(value.Choice)
		if one.Known() && !one.Marks.Secret() {
			// Whoever spells the name of one of Ansible's own settings has set it, whatever the value.
			if w.Name = one.Str(); strings.HasPrefix(w.Name, "ansible_") {
				w.Value = w.Value.With(one.Marks)
			}
			writes = append(writes, w)
			continue
		}
		s.Run.Blind(value.CommandLineOption, value.RunTimeName.Because("a task at "+s.Task.Pos.String()+" sets a name that only a run can tell"))
		// The doubt stands for a value of the repo's own. An override has to be followed.
		if w.Name, w.Pattern = "", one.Pattern(); w.Level == value.IncludeVars || w.Value.HoldsOverride() {
			s.Run.References.OfVariable("ansible_connection")
			writes = append(writes, w)
		} else {
			s.Run.NoteUnnamedFact(w.Pattern)
		}
	}
	return writes
}

func (*visit) setFact(s cursor) {
	if whole := s.Task.ArgsTemplate; whole != nil && whole != s.Task.Keywords.Get("args") && s.Task.Args.Len() == 0 {
		// A template in place of the arguments is taken as free text, and sets none of its keys.
		return
	}
	writes := s.assignments(value.SetFact)
	mayBreak := !s.focus.Exact && slices.ContainsFunc(writes, func(w vars.Write) bool { return w.Value.Missing() != nil || w.Causes[0].InDoubt() })
	for _, w := range writes {
		s.WouldFailOn(w.Causes[0])
		if w.Cacheable = s.ArgFlag("cacheable", false); w.Cacheable {
			s.NoteCached(w)
		}
		s.writeUnless(mayBreak, w)
		if arg := w.Causes[0]; arg.Unsteady == vars.BySkippedWrite && s.Task.Args.Get(arg.Name) != nil {
			if other := s.AsFact(s.AfterFailure().Evaluate(arg.Name, arg.Written)); !value.Same(other, w.Value) {
				w.Value, w.Maybe, w.OnStandby, w.Cacheable = other, true, true, false
				s.write(w)
			}
		}
	}
}
