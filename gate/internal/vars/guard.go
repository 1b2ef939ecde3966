package vars

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Truth is how a condition comes out.
type Truth uint8

// The outcomes.
const (
	No Truth = iota
	Maybe
	Yes
)

// GuardKind says what sort of decision a Guard is.
type GuardKind uint8

// The decisions.
const (
	// Testing is a when, or a rescue or handler that may not run.
	Testing GuardKind = iota
	// Looping is the list of a loop.
	Looping
	// Choosing is the name of a file, a role or a tag.
	Choosing
	// Grouping is a group that group_by or add_host puts hosts in.
	Grouping
	// Failing is a failure that an override causes, and that the hosts may get over. It is a Decision once they do.
	Failing
	// Omitting leaves something out with no when: the rest of a loop, the gathering of a play, or a variable that a task could set.
	Omitting
)

// Guard is one decision on the way to a task.
type Guard struct {
	Kind    GuardKind
	Truth   Truth
	Reading *Reading
	// Marks are the origins that decide it, all as choices.
	Marks value.Marks
	// Task is the task at which it was decided, if any.
	Task *playbook.Task
	// Doubted says that it is false unless something that could not be read, or is unsteady, changes it.
	Doubted bool
	// Standby says that it is false unless something fails. A verdict allows for that, and a list of changes does not.
	Standby bool

	condition *Condition
}

// Condition is one when, as written on one task or as one block or import hands it down.
type Condition struct {
	written *value.Value
	// handedDown says that it is tested for more than one task.
	handedDown bool
}

// Conditions makes each of them new, since the same text under another task may come out otherwise.
func Conditions(written []*value.Value) []*Condition {
	list := make([]*Condition, len(written))
	for i, one := range written {
		list[i] = &Condition{written: one}
	}
	return list
}

// InheritedConditions is Conditions for those of a block or an import.
func InheritedConditions(written []*value.Value) []*Condition {
	list := Conditions(written)
	for _, condition := range list {
		condition.handedDown = true
	}
	return list
}

// isOfOneTask is true of a guard that the tasks after its own are not under, unless that task includes or notifies them.
func (g *Guard) isOfOneTask() bool {
	return g.Kind == Looping || g.condition != nil && !g.condition.handedDown && g.Task.Module == "set_fact" && g.Task.Keywords.Get("notify") == nil
}

// Apart copies the guards of a choice for one of its candidates, so that what that one does is not taken as done in another.
func Apart(guards []*Guard) []*Guard {
	copies := make([]*Guard, len(guards))
	for i, guard := range guards {
		copies[i] = new(*guard)
		copies[i].condition = nil
	}
	return copies
}

// Holds reports whether the scope lies under every one of guards, so that what happened under them has happened.
func (s *Scope) Holds(guards []*Guard) bool {
	return !slices.ContainsFunc(guards, func(earlier *Guard) bool {
		return earlier.Kind == Looping || !slices.ContainsFunc(s.Guards, func(now *Guard) bool {
			return now == earlier || now.condition != nil && now.condition == earlier.condition && earlier.Task.Loop == nil &&
				slices.Equal(now.Marks, earlier.Marks) && value.Same(now.Reading.Value, earlier.Reading.Value)
		})
	})
}

// identity is equal for the guards of which one may stand for the other.
func (g *Guard) identity() any {
	if g.condition != nil {
		return g.condition
	}
	return g
}

func (s *Scope) liesUnder(guard *Guard) bool {
	return slices.ContainsFunc(s.Guards, func(own *Guard) bool { return own.identity() == guard.identity() })
}

// noteAskedAbout makes a reading rest on guards. One that the scope lacks settles the answer alone.
func (s *Scope) noteAskedAbout(guards []*Guard) {
	for i, earlier := range slices.Backward(guards) {
		if !s.liesUnder(earlier) {
			guards = guards[i : i+1]
			break
		}
	}
	for _, guard := range guards {
		s.Run.lasting.readCircumstance(guard.identity())
	}
}

// AllSure reports whether every one of guards holds in every run.
func AllSure(guards []*Guard) bool {
	return !slices.ContainsFunc(guards, func(guard *Guard) bool { return guard.Truth != Yes })
}

func anyStandby(guards []*Guard) bool {
	return slices.ContainsFunc(guards, func(guard *Guard) bool { return guard.Standby })
}

// Unsure is a guard that only a run can settle.
func Unsure(reason value.Reason) *Guard {
	return &Guard{Truth: Maybe, Reading: &Reading{Name: reason.Words, Value: value.GiveUp(reason)}}
}

// Standby is the guard of a task that a host would take only in a run that goes wrong.
func Standby(reason value.Reason) *Guard {
	guard := Unsure(reason)
	guard.Standby = true
	return guard
}

// AfterFailure is Standby for a task that a run which goes well surely leaves out.
func AfterFailure(reason value.Reason) *Guard {
	guard := Standby(reason)
	guard.Doubted = true
	return guard
}

// Decide makes a guard of reading. It returns none where there is nothing to record.
func (s *Scope) Decide(kind GuardKind, truth Truth, reading *Reading) []*Guard {
	marks := reading.Value.AllMarks().Where(func(mark value.Mark) bool { return mark.Origin.Kind < value.FromSecret })
	if truth == Yes && len(marks) == 0 && !s.Run.EveryGuard && !reading.mayDiffer() {
		return nil
	}
	guard := &Guard{Kind: kind, Truth: truth, Reading: reading, Marks: marks.As(value.Choice), Task: s.Task}
	if truth == No && reading.mayDiffer() {
		guard.Truth, guard.Doubted, guard.Standby = Maybe, true, !reading.InDoubt()
	}
	if s.records() && (len(marks) > 0 || s.Run.EveryGuard) {
		s.Run.Decisions = append(s.Run.Decisions, Decision{s.Site, guard})
		if s.Task != nil && s.Task.Module == "meta" {
			s.Run.mayEndEarly = s.Run.mayEndEarly.Union(guard.Marks.From(value.FromOverride))
		}
	}
	return []*Guard{guard}
}

// Test evaluates conditions in order. It returns their guards, and false if one of them surely fails.
func (s *Scope) Test(conditions []*Condition) ([]*Guard, bool) {
	var guards []*Guard
	for i, condition := range conditions {
		reading := s.Expression("when", condition.written)
		if truthOf(reading.Value) == No {
			reading = s.steadied(reading, func(view *Scope) *Reading { return view.Expression("when", condition.written) })
		}
		if reading.Value.Known() && reading.Value.Kind != value.Bool && s.Run.Release.Refuses(release.NewTemplating) {
			s.WouldFail(source.Errorf(reading.Pos, "the condition gives a %s, and Ansible 2.19 and later take only a boolean", reading.Value.Kind))
		}
		s.WouldFailOn(reading)
		decided := s.Decide(Testing, truthOf(reading.Value), reading)
		if len(decided) == 0 {
			continue
		}
		if decided[0].condition = condition; decided[0].Truth == No {
			return decided, false
		}
		if guards = append(guards, decided...); i+1 < len(conditions) {
			s = s.Guarded(decided...)
		}
	}
	return guards, true
}

// truthOf counts what Ansible would fail on as Maybe, since the gate may be wrong about that.
func truthOf(v *value.Value) Truth {
	var canPass, canFail bool
	for _, one := range v.Alternatives() {
		one = one.Forced()
		canPass = canPass || !one.Known() || one.Truthy()
		canFail = canFail || !one.Known() || !one.Truthy()
	}
	switch {
	case !canFail:
		return Yes
	case !canPass:
		return No
	}
	return Maybe
}

// Expression evaluates a condition, or anything else that Ansible reads as Jinja without braces.
func (s *Scope) Expression(name string, written *value.Value) *Reading {
	reading := &Reading{Name: name, Written: written, Pos: written.Pos}
	if written.Kind == value.String && written.Text != "" && !jinja.IsTemplate(written) {
		return s.fill(written, reading, func() *value.Value { return s.render(s.Run.Project.Expression(written.Text), written.Pos) })
	}
	s.within(reading, func() *value.Value {
		switch {
		case written.Kind == value.Null || written.Kind == value.String && written.Text == "":
			return value.NewBool(true)
		case written.Kind != value.String:
			return written
		}
		made := s.Evaluate(name, written)
		reading.restOn(made)
		if s.records() && made.Value.HoldsOverride() {
			s.Run.Reevaluated = append(s.Run.Reevaluated, Occurrence{s.Site, made})
		}
		return made.Value.Apply(s.evaluateAgain)
	})
	return reading
}

func (s *Scope) evaluateAgain(made *value.Value) *value.Value {
	if made.Kind == value.Unknown && made.Parts != nil {
		return value.GiveUp(made.Reason(), made, s.anyVariable(made))
	}
	if made.Kind != value.String {
		return made
	}
	expression := s.Run.Project.Expression(strings.TrimSpace(made.Text))
	if expression.Err != nil {
		return value.NewInvalid("the condition is not valid Jinja", made.Marks)
	}
	// An override's text is not run with any reach: it could name files, and is denied whatever it gives.
	if len(made.Marks.Overrides()) > 0 && len(expression.Features()) > 0 {
		return value.GiveUp(value.Untrusted.Because("an expression that an override supplies"), made)
	}
	return s.render(expression, made.Pos).With(made.Marks.As(value.Choice))
}

// Flag reads a boolean keyword or argument as Ansible converts it. One that is not written gives fallback.
func (s *Scope) Flag(written *value.Value, fallback Truth) Truth {
	if written == nil || written.Kind == value.Null {
		return fallback
	}
	return FlagOf(s.Evaluate("flag", written).Value)
}

// FlagOf is Flag for a value that is already evaluated.
func FlagOf(v *value.Value) Truth {
	return truthOf(v.Apply(func(one *value.Value) *value.Value {
		if one.Kind != value.String {
			return one
		}
		return value.NewBool(settings.IsYes(one.Text))
	}))
}

// GuardsKey is equal for guards that treat the tasks under them alike.
func GuardsKey(guards []*Guard) uint64 {
	var hash maphash.Hash
	hash.SetSeed(signatureSeed)
	for _, guard := range guards {
		maphash.WriteComparable(&hash, [...]int{int(guard.Truth), len(guard.Marks)})
		maphash.WriteComparable(&hash, [...]bool{guard.Doubted, guard.Standby, guard.Reading.mayDiffer()})
		for _, mark := range guard.Marks {
			maphash.WriteComparable(&hash, mark)
		}
	}
	return hash.Sum64()
}
