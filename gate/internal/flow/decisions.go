package flow

import (
	"bytes"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/names"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/secret"
	"github.com/vargate/vargate/gate/internal/value"
)

// decidingMarks are those on which it hangs whether the task runs.
func decidingMarks(guard *resolve.Guard) value.Marks {
	if guard.Truth == resolve.Yes {
		return nil
	}
	list := guard.Reading.Value
	if guard.Kind != resolve.Looping {
		return guard.Marks.Where(func(mark value.Mark) bool {
			return mark.Origin.Kind == value.FromFact && !slices.ContainsFunc(trail(guard.Reading, mark.Origin), isOpaqueLoop)
		})
	}
	// A fact that fills in a list's items, or lists the host's addresses, adapts the work.
	// One that is the list, that can empty it, or that picks what is included, decides it.
	picks := slices.ContainsFunc(list.Items, func(one *value.Value) bool {
		return one.Kind == value.List && (len(one.Items) == 0 || resolve.Steers(guard.Task.Module))
	})
	return list.Marks.Where(func(mark value.Mark) bool {
		return picks && mark.Via == value.Choice || isFact(list, mark.Origin) && factClass(mark.Origin.Name) == names.Written
	})
}

// isFact is true of a value that is the fact or a part of it, and not something made with it.
func isFact(v *value.Value, origin *value.Origin) bool {
	return slices.ContainsFunc(v.Alternatives(), func(one *value.Value) bool { return one.Text == resolve.FactReason(origin.Name) })
}

// isOpaqueLoop is true of a list that cannot be worked out. Its item has the marks of everything in it,
// so a condition on the item says nothing of any one fact.
func isOpaqueLoop(reading *resolve.Reading) bool {
	return (reading.Name == "loop" || strings.HasPrefix(reading.Name, "with_")) && !reading.IsVariable() && !reading.Value.Known() &&
		!slices.ContainsFunc(reading.Value.Marks, func(mark value.Mark) bool { return isFact(reading.Value, mark.Origin) })
}

// onlyReloads is true of a handler that has a service or the facts read anew. It follows a change, and protects nothing itself.
func onlyReloads(s *resolve.Scope) bool {
	words := wordsOf(s.Task.Name)
	return s.InHandler() && (resolve.GathersFacts(s.Task.Module) ||
		slices.ContainsFunc(words, func(word string) bool { return word == "restart" || word == "reload" || word == "refresh" }))
}

// factDecisions records each fact that decides whether the task protects a host or hands it a secret.
// Stopping loudly is no opt-out, so fail and assert are left alone.
func (t *tracer) factDecisions(s *resolve.Scope, d resolve.Dependence) {
	bookkeeping := resolve.IsBookkeeping(s.Task.Module)
	if isDoubted(s) || bookkeeping && s.Task.Module != "debug" || onlyReloads(s) {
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
	for _, guard := range s.Guards() {
		like.reading = guard.Reading
		t.landClaims(s, decidingMarks(guard), like)
	}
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

// deliversSecret reports whether the task sends the host a secret. It also records each fact that picks which one.
// Without inValues it looks only at the file that the task copies.
func (t *tracer) deliversSecret(s *resolve.Scope, guarded, inValues bool, like landing) bool {
	name, files := s.SentFiles()
	delivers := (guarded || name != nil && !name.Value.Known()) && slices.ContainsFunc(files, t.isSecretFile)
	if delivers {
		like.reading = name
		t.landClaims(s, name.Value.Marks, like)
	}
	if !inValues {
		return delivers
	}
	sent := slices.Concat(s.Args(), s.Templates())
	if written := s.Keyword("environment"); written != nil {
		sent = append(sent, s.Evaluate("environment", written))
	}
	for _, like.reading = range sent {
		like.reading.Value.Walk(func(leaf *value.Value) {
			delivers = delivers || len(leaf.Marks.Secrets()) > 0
			t.landClaims(s, pickers(like.reading, leaf), like)
		})
	}
	return delivers
}

func (t *tracer) isSecretFile(path string) bool {
	_, data, err := t.Resolver.Project.Docs.Workspace.ReadPrivate(path)
	return err == nil && (secret.Envelope(data) != "" || bytes.Contains(data, []byte("PRIVATE KEY-----")))
}

// pickers are the facts that choose which secret is in v, or whether one is, as in keys[ansible_hostname].
func pickers(reading *resolve.Reading, v *value.Value) value.Marks {
	isChoice := func(mark value.Mark) bool {
		return mark.Via == value.Choice && mark.Origin.Kind != value.FromOverride && mark.Origin.Kind < value.FromSecret
	}
	var found value.Marks
	holders := map[*value.Origin]int{}
	for _, one := range v.Alternatives() {
		for _, mark := range one.AllMarks().Secrets() {
			holders[mark.Origin]++
		}
		for _, part := range one.TextParts() {
			for _, mark := range part.Marks.Secrets() {
				found = found.Union(mark.Origin.NamedBy)
			}
		}
	}
	choices := v.Marks.Where(isChoice)
	// Where anything else chooses too, it is not known that a claim is what brings the secret in.
	if slices.ContainsFunc(choices, func(mark value.Mark) bool { return claimOf(reading, mark.Origin) == names.Platform }) {
		return found
	}
	for _, count := range holders {
		if count < len(v.Alternatives()) {
			return choices
		}
	}
	return found
}
