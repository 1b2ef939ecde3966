package flow

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// protection is what the walk with the overrides did, to be set against a baseline.
type protection struct {
	reached   map[*playbook.Task][]*resolve.Class
	selected  map[*playbook.Play]*resolve.HostSet
	decisions []decision
	byTask    map[*playbook.Task][]decision
}

// decision is a guard by which an override may have kept some work from running.
type decision struct {
	*resolve.Guard
	class *resolve.Class
}

func (p *protection) reach(s *resolve.Scope) {
	if classes := p.reached[s.Task]; !isDoubted(s) && (len(classes) == 0 || classes[len(classes)-1] != s.Class()) {
		p.reached[s.Task] = append(classes, s.Class())
	}
}

func (t *tracer) decided(s *resolve.Scope, guard *resolve.Guard) {
	marks := guard.Marks.From(value.FromOverride)
	if len(marks) == 0 {
		return
	}
	if guard.Kind == resolve.Choosing && guard.Truth == resolve.Yes && guard.Reading.Name != "notify" {
		t.selects(marks, guard.Reading)
	}
	if t.mayWithhold(s, guard) {
		made := decision{guard, s.Class()}
		t.protection.decisions = append(t.protection.decisions, made)
		if t.protection.byTask == nil {
			t.protection.byTask = map[*playbook.Task][]decision{}
		}
		t.protection.byTask[s.Task] = append(t.protection.byTask[s.Task], made)
	}
}

// mayWithhold is false of the many decisions that cannot keep protective work from running, and so need no baseline.
func (t *tracer) mayWithhold(s *resolve.Scope, guard *resolve.Guard) bool {
	if guard.Kind == resolve.Choosing || guard.Kind == resolve.Grouping || s.Task == nil {
		return true
	}
	steers := resolve.Steers(s.Task.Module)
	if guard.Truth == resolve.No || guard.Doubted {
		return steers || s.Task.Keywords.Get("notify") != nil || t.Protective.Work(s) != ""
	}
	return s.Task.Module == "meta" || s.Task.Module == "group_by" || steers && guard.Kind == resolve.Looping
}

// candidate is protective work that a baseline reaches.
type candidate struct {
	*resolve.Scope
	work string
}

// findSwitchedOff looks for protective work that runs in the baseline, on hosts where it no longer does.
func (t *tracer) findSwitchedOff() error {
	var suspects []string
	for _, made := range t.protection.decisions {
		suspects = append(suspects, overrideNames(made.Marks.From(value.FromOverride))...)
	}
	var candidates []candidate
	// One switch can hide another, as in "a and b", so the baseline is walked until it finds no more.
	for further := suspects; len(further) > 0; suspects = append(suspects, further...) {
		var err error
		if candidates, further, err = t.protectiveBaseline(suspects); err != nil {
			return err
		}
	}
	for _, c := range candidates {
		hosts := t.unreached(c.Scope)
		if made, ok := t.protection.blame(c.Scope, hosts); ok {
			t.land(c.Scope, made.Marks.From(value.FromOverride), landing{
				sink: facts.Protection, effect: facts.SwitchesOff, subject: c.work, reading: made.Reading, hosts: hosts,
			})
		}
	}
	return nil
}

// protectiveBaseline also returns the other overrides that hold work back once the suspects are gone.
func (t *tracer) protectiveBaseline(suspects []string) (candidates []candidate, further []string, err error) {
	err = t.baseline(suspects, resolve.Hooks{
		Matters: func(s *resolve.Scope) bool { return t.unreached(s) != nil && t.Protective.Work(s) != "" },
		Decided: func(s *resolve.Scope, guard *resolve.Guard) {
			if marks := guard.Marks.From(value.FromOverride); len(marks) > 0 && t.mayWithhold(s, guard) {
				further = append(further, overrideNames(marks)...)
			}
		},
		Task: func(s *resolve.Scope) {
			if work := t.Protective.Work(s); work != "" && !isDoubted(s) && t.unreached(s) != nil && weakens(s) == nil {
				candidates = append(candidates, candidate{s, work})
			}
		},
	})
	return candidates, further, err
}

// unreached returns the hosts of a baseline's scope that its task does not reach with the overrides.
// A host that the run no longer selects has lost nothing, unless a task took it out of the play's group.
func (t *tracer) unreached(s *resolve.Scope) *resolve.HostSet {
	p := &t.protection
	inRun := []*resolve.HostSet{p.selected[s.Play()]}
	for _, made := range p.decisions {
		if made.Task == nil || made.Task.Module == "group_by" {
			inRun = append(inRun, t.hostsOf(made, s))
		}
	}
	return s.Hosts().Within(resolve.Union(inRun...)).Without(resolve.HostsOf(p.reached[s.Task]))
}

// hostsOf gives the hosts that a decision was made for. The choice of a playbook is made for none, and so for all.
func (t *tracer) hostsOf(made decision, s *resolve.Scope) *resolve.HostSet {
	if made.Reading.Name == "import_playbook" && t.protection.selected[s.Play()] == nil {
		return resolve.Union(t.selected...)
	}
	if made.Task == nil {
		return nil
	}
	return made.class.Hosts()
}

// blame finds the decision that keeps a task from hosts: its own, an enclosing one, or else any that steers the run.
func (p *protection) blame(s *resolve.Scope, hosts *resolve.HostSet) (decision, bool) {
	if hosts == nil {
		return decision{}, false
	}
	applies := func(made decision) bool { return made.class.Hosts() == nil || hosts.Within(made.class.Hosts()) != nil }
	for _, task := range append([]*playbook.Task{s.Task}, s.Enclosing()...) {
		if i := slices.IndexFunc(p.byTask[task], applies); i >= 0 {
			return p.byTask[task][i], wouldHaveRun(s, p.byTask[task][i])
		}
	}
	for _, made := range p.decisions {
		if applies(made) && (made.Task == nil || isIndirect(made.Task)) && dependsOn(s, made) {
			return made, wouldHaveRun(s, made)
		}
	}
	return decision{}, false
}

func isIndirect(task *playbook.Task) bool {
	return resolve.Steers(task.Module) || task.Keywords.Get("notify") != nil
}

// dependsOn reports whether a decision made elsewhere can bear on the baseline's task.
func dependsOn(s *resolve.Scope, made decision) bool {
	if made.Task != nil && made.Task.Keywords.Get("notify") != nil && !resolve.Steers(made.Task.Module) {
		// A handler that no longer runs because an ordinary task changed nothing has not been switched off.
		return false
	}
	return len(s.Guards()) > 0 || s.IsConditional() || made.Task == nil || !slices.Contains([]string{"set_fact", "include_vars"}, made.Task.Module)
}

// wouldHaveRun is false where the repo alone leaves the same decision to a prompt or to nobody.
func wouldHaveRun(s *resolve.Scope, made decision) bool {
	return !slices.ContainsFunc(s.Guards(), func(guard *resolve.Guard) bool {
		if guard.Truth == resolve.Yes || guard.Reading.Pos != made.Reading.Pos {
			return false
		}
		if len(guard.Marks.From(value.FromFact))+len(guard.Marks.From(value.FromResult)) > 0 {
			return false
		}
		// A name that must be given picks an environment, unless it is a switch.
		return guard.Kind == resolve.Choosing || guard.Reading.Value.Kind == value.Unknown || !isSwitch(made.Marks)
	})
}

func isSwitch(marks value.Marks) bool {
	return slices.ContainsFunc(marks.From(value.FromOverride), func(mark value.Mark) bool {
		scalar := mark.Origin.Scalar
		return scalar == nil || resolve.FlagOf(scalar) == resolve.Yes && scalar.Kind != value.Int || slices.Contains(falseWords, strings.ToLower(scalar.Str()))
	})
}

// rehearsed records protective work that an override puts in check mode.
func (t *tracer) rehearsed(s *resolve.Scope) {
	written := s.Keyword("check_mode")
	if written == nil {
		return
	}
	read := func(s *resolve.Scope) *resolve.Reading { return s.Evaluate("check_mode", written) }
	if reading, work := read(s), t.Protective.Work(s); work != "" && resolve.FlagOf(reading.Value) == resolve.Yes {
		t.land(s, overridesIn(reading.Value), landing{
			sink: facts.Protection, effect: facts.SwitchesOff, subject: work, reading: reading, question: ask(s, atTask, "check_mode", read, reading),
		})
	}
}

// weakened records a task that an override makes turn a protection off, by its argument or by letting it run.
func (t *tracer) weakened(s *resolve.Scope) {
	arg := weakens(s)
	if arg == nil || isDoubted(s) {
		return
	}
	like := landing{sink: facts.Protection, effect: facts.SwitchesOff, subject: quoteTask(s.Task), reading: arg, question: ask(s, atTask, "weakens", weakens, arg)}
	t.land(s, overridesIn(arg.Value), like)
	for _, guard := range s.Guards() {
		like.reading = guard.Reading
		t.land(s, guard.Marks.From(value.FromOverride), like)
	}
}
