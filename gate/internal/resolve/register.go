package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// outcome is how the turns of one task came out for one class.
type outcome struct {
	turns  []turnOutcome
	looped bool
	// unevaluated says that turns does not list the real ones.
	unevaluated bool
}

type turnOutcome struct {
	*Scope
	runs bool
}

func (o *outcome) add(turn *Scope, runs bool) { o.turns = append(o.turns, turnOutcome{turn, runs}) }

// commandArguments hold the text that a command's output may repeat.
var commandArguments = []string{playbook.FreeForm, "cmd", "argv", "command", "stdin"}

var commandModules = []string{"command", "shell", "raw", "script", "expect", "win_command", "win_shell"}

// result is what register holds. Only a run can tell what is in it, but for the loop's own items.
type result struct {
	reason string
	marks  value.Marks
	known  *value.Mapping
}

func (r *result) Get(key *value.Value) *value.Value {
	switch {
	case key.Kind != value.String:
		return r.Whole()
	case r.known.Get(key.Text) != nil:
		return r.known.Get(key.Text)
	case slices.Contains([]string{"rc", "changed", "failed", "skipped", "status", "attempts"}, key.Text):
		return value.NewUnknown(r.reason, r.marks.Where(func(mark value.Mark) bool {
			return mark.Via == value.Choice || mark.Origin.Kind == value.FromResult
		}).As(value.Inert))
	}
	return value.NewUnknown(r.reason, r.marks)
}

func (r *result) Whole() *value.Value {
	return value.NewUnknown(r.reason, r.marks.Union(value.NewMap(r.known).AllMarks()))
}

// register binds the task's result. A task that is skipped sets it too, so its own guards only mark it.
func (s *Scope) register(o outcome) {
	name := s.Task.Keywords.Get("register")
	if name.Kind != value.String {
		return
	}
	origin := s.Run.resultOrigin(s.Task, name)
	whole := &result{reason: "the registered result " + name.Text, known: value.NewMapping(1)}
	binding := Binding{Definition: value.Definition{Name: name.Text, Value: value.NewObject(whole), Level: value.SetFact, Pos: name.Pos}}
	var results []*value.Value
	for _, turn := range o.turns {
		one, causes := turn.result(whole.reason, origin, o.unevaluated && !o.looped)
		results, binding.Causes = append(results, one), append(binding.Causes, causes...)
		whole.marks = whole.marks.Union(one.AllMarks())
	}
	switch {
	case !o.looped && !o.unevaluated:
		binding.Value = results[0]
	case !o.unevaluated:
		whole.known.Put("results", value.NewList(results...))
	}
	s.write(binding)
}

func (t turnOutcome) result(reason string, origin *value.Origin, unevaluated bool) (*value.Value, []*Reading) {
	decided := Binding{}.under(t.guards)
	one := &result{reason: reason, marks: decided.Marks, known: value.NewMapping(2)}
	if t.loop != nil {
		for _, entry := range t.loop.vars.Entries() {
			one.known.Set(entry.Key, entry.Value)
		}
		decided.Causes = append(decided.Causes, t.loop.like.Causes...)
	}
	if !t.runs {
		one.known.Put("changed", value.NewBool(false))
		one.known.Put("skipped", value.NewBool(true))
		one.known.Put("skip_reason", value.NewString("Conditional result was False"))
		return value.NewMap(one.known).With(decided.Marks), decided.Causes
	}
	if unevaluated {
		one.marks = one.marks.Union(t.hostOutput(origin))
		return value.NewObject(one), decided.Causes
	}
	marks, causes := t.output(origin)
	one.marks = one.marks.Union(marks)
	return value.NewObject(one), slices.Concat(decided.Causes, causes, t.ownFields(one.known))
}

func (s *Scope) hostOutput(origin *value.Origin) value.Marks {
	if IsBookkeeping(s.Task.Module) || s.RunsOnControlNode() {
		return nil
	}
	return value.MarkOf(origin)
}

// output gives the marks of what the task may print: the host's own, and those of a command's arguments.
func (s *Scope) output(origin *value.Origin) (marks value.Marks, causes []*Reading) {
	marks = s.hostOutput(origin)
	if slices.Contains(commandModules, playbook.BaseName(s.Task.Module)) && s.Dependence().OnOverride() {
		for _, name := range commandArguments {
			if arg := s.Arg(name); arg != nil {
				marks, causes = marks.Union(echoed(arg.Value.AllMarks())), append(causes, arg)
			}
		}
	}
	return marks, causes
}

// ownFields adds what a module that does no work of its own puts in its result.
func (s *Scope) ownFields(known *value.Mapping) (causes []*Reading) {
	switch module := s.Task.Module; {
	case GathersFacts(module):
		known.Put("ansible_facts", value.NewObject(factTable{s}))
	case module == "debug" && s.Task.Arg("msg") != nil:
		if causes = []*Reading{s.Arg("msg")}; causes[0] == nil {
			return nil
		}
		known.Put("msg", freeze(causes[0].Value))
	case module == "set_fact":
		set := value.NewMapping(0)
		causes = s.Args()
		for _, arg := range causes {
			set.Put(arg.Name, freeze(arg.Value))
		}
		known.Put("ansible_facts", value.NewMap(set))
	}
	return causes
}

// echoed is the marks of a command as its output may have them: the shell has taken any quotes off.
func echoed(marks value.Marks) value.Marks {
	quoted := marks.Where(func(mark value.Mark) bool { return mark.Via == value.Quoted })
	return marks.Where(func(mark value.Mark) bool { return mark.Via != value.Quoted }).Union(quoted.As(value.Text))
}

func (r *Run) resultOrigin(task *playbook.Task, name *value.Value) *value.Origin {
	key := resultKey{task, name.Text}
	if r.hostFacts.results[key] == nil {
		remember(&r.hostFacts.results, key, &value.Origin{Kind: value.FromResult, Name: name.Text, Pos: name.Pos})
	}
	return r.hostFacts.results[key]
}

type resultKey struct {
	task *playbook.Task
	name string
}
