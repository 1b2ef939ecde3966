package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
)

// outcome is how the turns of one task came out for one class.
type outcome struct {
	turns  []turnOutcome
	looped bool
	// unevaluated says that turns does not list the real ones.
	unevaluated bool
	// onStandby says that the loop has turns only in a run that goes otherwise.
	onStandby bool
}

type turnOutcome struct {
	cursor
	runs  bool
	ended ending
}

// register binds the task's result. A task that is skipped sets it too, so its own guards only mark it.
func (s cursor) register(o outcome) {
	name := s.Task.Keywords.Get("register")
	if name.Kind != value.String {
		return
	}
	if o.onStandby {
		s.register(outcome{looped: true})
	}
	origin, reason := s.ResultOrigin(name), value.Result.Because("the registered result "+name.Text)
	binding := vars.Binding{Definition: value.Definition{Name: name.Text, Level: value.SetFact, Pos: name.Pos, Maybe: o.onStandby}, OnStandby: o.onStandby}
	var results []*value.Value
	var marks value.Marks
	for _, turn := range o.turns {
		one, causes := turn.result(reason, origin, o.unevaluated && !o.looped)
		results, binding.Causes, marks = append(results, one), append(binding.Causes, causes...), marks.Union(one.AllMarks())
	}
	known := value.NewMapping(1)
	if !o.unevaluated {
		known.Put("results", value.NewList(results...))
	}
	if binding.Value = vars.NewResult(reason, marks, known); !o.looped && !o.unevaluated {
		binding.Value = results[0]
	}
	s.write(vars.Write{Binding: binding})
}

func (s cursor) readsOwnResult() bool {
	name := s.Task.Keywords.Get("register")
	if name == nil || s.Task.Loop == nil {
		return false
	}
	readers, _ := s.Run.References.ReadBy(name.Text)
	return slices.Contains(readers, s.Task.Keywords)
}

// handOn binds the result of one turn for the next. unsure says that the turn may not have been taken.
func (s cursor) handOn(turn turnOutcome, unsure bool) {
	name := s.Task.Keywords.Get("register")
	result, causes := turn.result(value.Result.Because("the registered result "+name.Text), s.ResultOrigin(name), false)
	// Releases differ on whether a turn that is skipped leaves a result.
	unsure = unsure || !turn.runs || !vars.AllSure(turn.Guards[len(s.Guards):])
	s.Set(vars.Write{Binding: vars.Binding{Definition: value.Definition{Name: name.Text, Value: result, Level: value.SetFact, Pos: name.Pos, Maybe: unsure}, Causes: causes}})
}

func (t turnOutcome) result(reason value.Reason, origin *value.Origin, unevaluated bool) (*value.Value, []*vars.Reading) {
	decided, known := vars.Binding{}.Under(t.Guards), value.NewMapping(2)
	item, itemCauses := t.Locals()
	for _, entry := range item.Entries() {
		known.Set(entry.Key, vars.Freeze(entry.Value))
	}
	causes := slices.Concat(decided.Causes, itemCauses)
	switch {
	case !t.runs:
		known.Put("changed", value.NewBool(false))
		known.Put("skipped", value.NewBool(true))
		known.Put("skip_reason", value.NewString("Conditional result was False"))
		return value.NewMap(known).With(decided.Marks), causes
	case unevaluated:
		stored, _ := t.readBack()
		return vars.NewResult(reason, decided.Marks.Union(t.hostOutput(origin)).Union(stored), known), causes
	}
	marks, printed := t.output(origin)
	t.status(known)
	return vars.NewResult(reason, decided.Marks.Union(marks), known), slices.Concat(causes, printed, t.ownFields(known, t.hostOutput(origin)))
}

// status adds how a task that does no work on a host has ended, where that needs no run.
func (t turnOutcome) status(known *value.Mapping) {
	if module := t.Task.Plugin(); !module.Is(catalogue.Bookkeeping) || !t.Sure() || t.ended.fails == vars.Maybe {
		return
	}
	marks := vars.Binding{}.Under(t.Guards).Marks.Union(t.ended.marks)
	known.Put("failed", value.NewBool(t.ended.fails == vars.Yes).With(marks))
	known.Put("skipped", value.NewUndefined("skipped").With(marks))
	if guards, changes := t.changed(); (!changes || vars.AllSure(guards)) && t.ended.broken == nil {
		known.Put("changed", value.NewBool(changes).With(vars.Binding{}.Under(guards).Marks))
	}
}

func (s cursor) hostOutput(origin *value.Origin) value.Marks {
	if s.Task.Plugin().Is(catalogue.Bookkeeping) || s.RunsOnControlNode() {
		return nil
	}
	return value.MarkOf(origin)
}

// output gives the marks of what the task may print: the host's own, and those of a command's input and of a message.
func (s cursor) output(origin *value.Origin) (marks value.Marks, causes []*vars.Reading) {
	marks, stored := s.readBack()
	marks = marks.Union(s.hostOutput(origin))
	module := s.Task.Plugin()
	prints := module.Is(catalogue.PrintsArguments) || s.Task.ModuleTemplate != nil
	if !prints && !module.Is(catalogue.Unchanging) || !s.dependence().OnOverride() {
		return marks, stored
	}
	args, unnamed := s.arguments()
	for _, arg := range args {
		meaning := module.Parameter(arg.Name).Meaning
		if prints && meaning != catalogue.Path && meaning != catalogue.Setting || meaning == catalogue.Message || meaning == catalogue.Expression {
			causes = append(causes, arg)
		}
	}
	if prints {
		environment := slices.DeleteFunc(s.keywords("task"), func(keyword *vars.Reading) bool { return keyword.Name != "environment" })
		causes = slices.Concat(causes, unnamed, environment)
	}
	for _, cause := range causes {
		marks = marks.Union(echoed(cause.Value.Forced().AllMarks()))
	}
	return marks, append(causes, stored...)
}

// readBack gives the marks of what the run has stored in the files that the task names, if it may print them.
func (s cursor) readBack() (marks value.Marks, causes []*vars.Reading) {
	module := s.Task.Plugin()
	if len(s.Run.Stored) == 0 || module.IsListed() && !module.Is(catalogue.PrintsArguments) && !module.Is(catalogue.PrintsFile) {
		return nil, nil
	}
	args, unnamed := s.arguments()
	for _, arg := range slices.Concat(args, unnamed) {
		for _, text := range s.Run.StoredIn(arg.Value, module.Is(catalogue.PrintsFile)) {
			marks, causes = marks.Union(text.Marks), append(causes, text.From)
		}
	}
	return marks, causes
}

// noteFailure adds what the task may print to what a rescue can read.
func (s cursor) noteFailure() {
	marks, _ := s.output(s.ResultOrigin(value.NewString("ansible_failed_result").At(s.Task.Pos)))
	s.play.FailedOutput = s.play.FailedOutput.Union(marks)
	s.Run.References.Mark("ansible_failed_result", marks)
	s.Run.References.Mark("ansible_failed_task", marks)
}

// ownFields adds what a module puts in its result of what it was given. host has the marks of what the host adds.
func (s cursor) ownFields(known *value.Mapping, host value.Marks) (causes []*vars.Reading) {
	switch module := s.Task.Module; {
	case s.Task.Plugin().Is(catalogue.GathersFacts):
		known.Put("ansible_facts", s.Facts())
	case module == "debug" && s.Task.Arg("msg") != nil:
		if causes = []*vars.Reading{s.Arg("msg")}; causes[0] == nil {
			return nil
		}
		known.Put("msg", vars.Freeze(causes[0].Value))
	case module == "set_fact":
		set := value.NewMapping(0)
		causes, _ = s.Args()
		for _, arg := range causes {
			set.Put(arg.Name, vars.Freeze(arg.Value))
		}
		known.Put("ansible_facts", value.NewMap(set))
	case module == "include_vars":
		for _, w := range s.Pending() {
			causes = append(causes, s.Without().Evaluate(w.Name, w.Value))
		}
		known.Put("ansible_facts", value.NewUnknown(value.Result.Because("what include_vars has read"), marksOf(causes)))
	case s.Task.Arg("dest", "path") != nil && s.dependence().OnOverride():
		if path := s.Arg("dest", "path"); path != nil && len(path.Value.AllMarks().From(value.FromOverride)) > 0 {
			// A module that works on a file says which, and may have added a name to that of a folder.
			echoed := value.Concat(vars.Freeze(path.Value), value.NewUnknown(value.Result.Because("the path that a module reports"), host))
			known.Put("dest", echoed)
			known.Put("path", echoed)
			causes = []*vars.Reading{path}
		}
	}
	return causes
}

func marksOf(readings []*vars.Reading) (marks value.Marks) {
	for _, reading := range readings {
		marks = marks.Union(reading.Value.AllMarks())
	}
	return marks
}

// echoed is the marks of a command as its output may have them: the shell has taken any quotes off.
func echoed(marks value.Marks) value.Marks {
	quoted := marks.Where(func(mark value.Mark) bool { return mark.Via == value.Quoted })
	return marks.Where(func(mark value.Mark) bool { return mark.Via != value.Quoted }).Union(quoted.As(value.Text)).AsSupplied()
}
