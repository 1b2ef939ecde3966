package flow

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// decidingMarks are those on which it hangs whether the task runs.
func decidingMarks(guard *resolve.Guard) value.Marks {
	if guard.Truth == resolve.Yes {
		return nil
	}
	list := guard.Reading.Value
	if guard.Kind != resolve.Looping {
		return guard.Marks.Where(func(mark value.Mark) bool {
			return mark.Origin.Kind == value.FromFact && !throughOpaqueLoop(trail(guard.Reading, mark.Origin))
		})
	}
	// A fact that fills in a list's items, or lists the host's addresses, adapts the work.
	// One that is the list, that can empty it, or that picks what is included, decides it.
	picks := !slices.ContainsFunc(list.Alternatives(), func(one *value.Value) bool { return one.Kind != value.List }) &&
		slices.ContainsFunc(list.Items, func(one *value.Value) bool { return len(one.Items) == 0 || resolve.Steers(guard.Task.Module) })
	return list.Marks.Where(func(mark value.Mark) bool {
		written := factClass(mark.Origin.Name) == names.Written
		fills := !written && slices.Contains(list.AllMarks(), value.Mark{Origin: mark.Origin})
		return picks && mark.Via == value.Choice && !fills || written && isFact(list, mark.Origin)
	})
}

// isFact is true of a value that is the fact or a part of it, and not something made with it.
func isFact(v *value.Value, origin *value.Origin) bool {
	return slices.ContainsFunc(v.Alternatives(), func(one *value.Value) bool {
		return one.Text == resolve.FactReason(origin.Name) && len(one.Marks.Flowing()) == 1
	})
}

// throughOpaqueLoop is true of a trail by way of a list that cannot be worked out, unless the list is a fact itself.
// Its item has the marks of everything in it, so a condition on the item says nothing of any one fact.
func throughOpaqueLoop(trail []*resolve.Reading) bool {
	i := slices.IndexFunc(trail, func(reading *resolve.Reading) bool {
		return (reading.Name == "loop" || strings.HasPrefix(reading.Name, "with_")) && !reading.IsVariable() && !reading.Value.Known()
	})
	if i < 0 {
		return false
	}
	list := trail[i].Value
	rendered := slices.ContainsFunc(trail[i:], func(reading *resolve.Reading) bool { return reading.Name == "template" && !reading.IsVariable() })
	return rendered || !slices.ContainsFunc(list.Marks, func(mark value.Mark) bool { return isFact(list, mark.Origin) })
}

// isIncidental is true of a handler that protects nothing itself: it has a service read its config anew,
// it only belongs to a protective role, or a run may notify any handler.
func isIncidental(s *resolve.Scope) bool {
	if !s.InHandler() {
		return false
	}
	reloads := slices.ContainsFunc(wordsOf(s.Task.Name), func(word string) bool { return word == "restart" || word == "reload" })
	guessed := slices.ContainsFunc(s.Guards(), func(guard *resolve.Guard) bool { return guard.Reading.Name == "notify" && guard.Truth != resolve.Yes })
	return reloads || guessed || !saysProtective(s.Task.Name) && !managesProtection(s.Task)
}

// factDecisions records each fact that decides whether the task protects a host or hands it a secret.
// Stopping loudly is no opt-out, so fail and assert are left alone.
func (t *tracer) factDecisions(s *resolve.Scope, d resolve.Dependence) {
	bookkeeping := resolve.IsBookkeeping(s.Task.Module)
	if isDoubted(s) || bookkeeping && s.Task.Module != "debug" || isIncidental(s) {
		return
	}
	t.factWeakens(s)
	guarded := slices.ContainsFunc(s.Guards(), func(guard *resolve.Guard) bool { return hasClaim(guard.Reading, decidingMarks(guard)) })
	like := landing{sink: facts.Protection, effect: facts.Decides}
	if guarded {
		like.subject = t.Protective.Work(s)
	}
	if like.subject == "" {
		like.sink, like.subject = facts.SecretDelivery, quoteTask(s.Task)
		if bookkeeping || s.RunsOnControlNode() || !t.deliversSecret(s, guarded, d.Secret, like) {
			return
		}
	}
	grants := like.sink == facts.Protection && grantsSudo(s.Task)
	for _, guard := range s.Guards() {
		like.reading = guard.Reading
		t.landClaims(s, decidingMarks(guard).Where(func(mark value.Mark) bool { return !grants || !asksIfInstalled(guard.Reading, mark.Origin) }), like)
	}
}

// grantsSudo is true of a task that gives sudo rights. To skip it where their software is missing takes no protection away.
func grantsSudo(task *playbook.Task) bool {
	words := wordsOf(task.Name)
	says := func(known ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(known, word) })
	}
	return says("sudo") && says("allow", "grant", "access") && !says("only", "restrict", "limit", "remove", "revoke", "deny", "disable")
}

var installedFact = lazy.Regexp(`ansible_local\.\w+\.(installed|enabled)\b`)

func asksIfInstalled(reading *resolve.Reading, origin *value.Origin) bool {
	return origin.Name == "ansible_local" && slices.ContainsFunc(trail(reading, origin), func(step *resolve.Reading) bool {
		return step.Written != nil && installedFact().MatchString(step.Written.Text)
	})
}

// factWeakens records a fact that can make the task turn a protection off.
func (t *tracer) factWeakens(s *resolve.Scope) {
	for _, way := range ways(s) {
		arg := s.Arg(way.arg)
		if arg != nil && !arg.Value.Known() && slices.ContainsFunc(arg.Value.Alternatives(), func(one *value.Value) bool { return !one.Known() || way.is(one) }) {
			t.landClaims(s, arg.Value.Marks, landing{sink: facts.Protection, effect: facts.Decides, subject: quoteTask(s.Task), reading: arg})
		}
	}
}
