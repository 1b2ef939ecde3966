package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// decidingClaims are the deciding marks that say more than which platform a host is. Many steps lie under one guard.
func (t *Trace) decidingClaims(guard *vars.Guard) value.Marks {
	key := guardKey{guard.Reading, guard.Kind, guard.Truth, guard.Kind == vars.Looping && guard.Task.Plugin().Is(catalogue.Steers)}
	claims, known := t.deciding[key]
	if !known && len(guard.Marks) > 0 {
		claims = decidingMarks(guard).Where(func(mark value.Mark) bool { return claimOf(guard.Reading, mark.Origin) != names.Platform })
		lazy.Put(&t.deciding, key, claims)
	}
	return claims
}

// guardKey is all of a guard that its deciding marks rest on.
type guardKey struct {
	reading *vars.Reading
	kind    vars.GuardKind
	truth   vars.Truth
	steers  bool
}

// decidingMarks are those on which it hangs whether the task runs.
func decidingMarks(guard *vars.Guard) value.Marks {
	if guard.Truth == vars.Yes {
		return nil
	}
	list := guard.Reading.Value
	if guard.Kind != vars.Looping {
		return guard.Marks.Where(func(mark value.Mark) bool {
			return mark.Origin.Kind == value.FromFact && !throughOpaqueLoop(trail(guard.Reading, "", mark.Origin))
		})
	}
	// A fact that fills in a list's items, or lists the host's addresses, adapts the work.
	// One that is the list, that can empty it, or that picks what is included, decides it.
	picks := !slices.ContainsFunc(list.Alternatives(), func(one *value.Value) bool { return one.Kind != value.List }) &&
		slices.ContainsFunc(list.Items, func(one *value.Value) bool { return len(one.Items) == 0 || guard.Task.Plugin().Is(catalogue.Steers) })
	return list.Marks.Where(func(mark value.Mark) bool {
		written := factClass(mark.Origin.Name) == names.Written
		fills := !written && slices.Contains(list.AllMarks(), value.Mark{Origin: mark.Origin})
		return picks && mark.Via == value.Choice && !fills || written && isFact(list, mark.Origin)
	})
}

// isFact is true of a value that is the fact or a part of it, and not something made with it.
func isFact(v *value.Value, origin *value.Origin) bool {
	return slices.ContainsFunc(v.Alternatives(), func(one *value.Value) bool {
		flowing := one.Marks.Flowing()
		return one.Cause == value.Fact && len(flowing) == 1 && flowing[0].Origin == origin
	})
}

// throughOpaqueLoop is true of a trail by way of a list that cannot be worked out, unless the list is a fact itself.
// Its item has the marks of everything in it, so a condition on the item says nothing of any one fact.
func throughOpaqueLoop(trail []*vars.Reading) bool {
	i := slices.IndexFunc(trail, func(reading *vars.Reading) bool {
		return (reading.Name == "loop" || strings.HasPrefix(reading.Name, "with_")) && !reading.IsVariable() && !reading.Value.Known()
	})
	if i < 0 {
		return false
	}
	list := trail[i].Value
	rendered := slices.ContainsFunc(trail[i:], func(reading *vars.Reading) bool { return reading.Name == "template" && !reading.IsVariable() })
	return rendered || !slices.ContainsFunc(list.Marks, func(mark value.Mark) bool { return isFact(list, mark.Origin) })
}

// circumstancesOf says what may speak for a host's deciding whether a step is taken.
func circumstancesOf(step *plan.Step) (c Circumstances) {
	c.Note(step.Doubted(), "reached-only-in-doubt")
	if step.Frame.InHandler {
		c.Note(says(step.Task.Name, "restart", "reload"), "handler-reloads")
		c.Note(!saysProtective(step.Task.Name) && !managesProtection(step.Task), "handler-only-in-protective-role")
		c.Note(slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool {
			return guard.Reading.Name == "notify" && guard.Truth != vars.Yes
		}), "handler-guessed")
	}
	return c
}

// factDecisions records each fact that decides whether the step protects a host or hands it a secret.
// Stopping loudly is no opt-out, so fail and assert are left alone.
func (t *Trace) factDecisions(step *plan.Step) {
	bookkeeping := step.Plugin().Is(catalogue.Bookkeeping)
	if bookkeeping && step.Task.Module != "debug" {
		return
	}
	like := arrival{Circumstances: circumstancesOf(step), sink: Protection, effect: Decides}
	t.factWeakens(step, like)
	guarded := slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool { return len(t.decidingClaims(guard)) > 0 })
	if work := like; guarded {
		if work.subject = t.protective.WorkOf(step); work.subject != "" {
			work.Note(keepsLocalFacts(step), "keeps-local-facts")
			work.Note(t.isInGuessedRole(step), "role-guessed")
			if t.guardClaims(step, work); !keepsLocalFacts(step) {
				return
			}
		}
	}
	like.sink, like.subject = SecretDelivery, quoteTask(step.Task)
	like.Note(step.OnControlNode, "on-control-node")
	like.Note(step.Plugin().Is(catalogue.Contentless), "writes-no-content")
	if !bookkeeping && t.deliversSecret(step, guarded, like) {
		t.guardClaims(step, like)
	}
}

func (t *Trace) guardClaims(step *plan.Step, like arrival) {
	for _, guard := range step.Guards {
		for _, mark := range t.decidingClaims(guard) {
			one := like
			one.reading = guard.Reading
			one.Note(like.sink == Protection && grantsSudo(step.Task) && asksIfInstalled(guard.Reading, mark.Origin), "grants-sudo-if-installed")
			t.claims(step.Site, value.Marks{mark}, one)
		}
	}
}

// isInGuessedRole is true of a task that is protective only by the name of a play which leaves it to the command to name its roles.
func (t *Trace) isInGuessedRole(step *plan.Step) bool {
	return slices.ContainsFunc(step.Guards, func(guard *vars.Guard) bool {
		return guard.Kind == vars.Choosing && guard.Task != nil && guard.Task.Module == "include_role" && !guard.Reading.Value.Known() &&
			len(guard.Marks.From(value.FromFact))+len(guard.Marks.From(value.FromResult)) == 0
	}) && !t.protective.isOwnWork(step.Site)
}

// grantsSudo is true of a task that gives rights, by its name or by the rule that it adds. To leave it out takes no protection away.
func grantsSudo(task *playbook.Task) bool {
	return (says(task.Name, "sudo") && says(task.Name, "allow", "grant", "access") || addsSudoRule(task)) &&
		!says(task.Name, "only", "restrict", "limit", "remove", "revoke", "deny", "disable")
}

func addsSudoRule(task *playbook.Task) bool {
	// A rule that replaces another may be the narrower one.
	if state := task.Arg("state"); state != nil && state.Text != "present" || task.Arg("regexp") != nil {
		return false
	}
	file, text := task.Arg("dest", "path"), task.Arg("content", "line")
	return task.Plugin().Name == "sudoers" ||
		file != nil && text != nil && strings.HasPrefix(file.Text, "/etc/sudoers") && strings.Contains(text.Text, "NOPASSWD")
}

// asksIfInstalled is true of ansible_local.NAME.installed and the like.
func asksIfInstalled(reading *vars.Reading, origin *value.Origin) bool {
	return origin.Name == "ansible_local" && slices.ContainsFunc(slices.Collect(pathsUnder(reading, origin)), func(path jinja.Path) bool {
		keys, ok := keysAfter(path, origin.Name)
		return ok && len(keys) == 2 && (keys[1] == "installed" || keys[1] == "enabled")
	})
}

// factWeakens records a fact that can make the step turn a protection off.
func (t *Trace) factWeakens(step *plan.Step, like arrival) {
	for _, off := range offSwitches(step) {
		arg := step.Arg(off.Parameter)
		if arg != nil && !arg.Value.Known() && slices.ContainsFunc(arg.Value.Alternatives(), func(one *value.Value) bool { return !one.Known() || isSetTo(one, off.Value) }) {
			like.subject, like.reading = quoteTask(step.Task), arg
			t.claims(step.Site, arg.Value.Marks, like)
		}
	}
}
