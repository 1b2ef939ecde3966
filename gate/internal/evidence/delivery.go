package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// deliversSecret reports whether the step sends the host a secret. It also records each fact that picks which one.
func (t *Trace) deliversSecret(step *plan.Step, guarded bool, like arrival) bool {
	delivers := step.SendsSecret && (guarded || !step.Sent.Value.Known()) || step.Sent != nil && picksKeyFile(step.Sent.Value)
	if delivers {
		like.reading = step.Sent
		t.claims(step.Site, step.Sent.Value.Marks, like)
	}
	sent := slices.Concat(step.Args, step.Templates)
	if environment := step.KeywordReading("environment"); environment != nil {
		sent = append(sent, environment)
	}
	for _, like.reading = range sent {
		like.reading.Value.Walk(func(leaf *value.Value) {
			if leaf.Kind != value.List && leaf.Kind != value.Map && holdsSecret(leaf) {
				delivers = true
				t.claims(step.Site, pickers(like.reading, leaf), like)
				t.namers(step.Site, leaf, like)
			}
		})
	}
	return delivers
}

var keyFileEnding = lazy.Regexp(`([._-]key|key\.pem|\.keytab|\.p12|\.pfx|/id_(rsa|ecdsa|ed25519))$`)

// picksKeyFile is true of a path that only a run can complete, and that is named as a private key's. Such files are seldom committed.
func picksKeyFile(path *value.Value) bool {
	return slices.ContainsFunc(path.Alternatives(), func(one *value.Value) bool {
		name := spelling(one)
		return !one.Known() && keyFileEnding().MatchString(name) && !says(name, "pub", "public", "pubkey", "pubkeys", "gpg", "apt")
	})
}

// secretsIn leaves out a hole that facts also fill: it has the marks of all that went into it, and may hold none of its secrets.
func secretsIn(v *value.Value) value.Marks {
	var secrets value.Marks
	for _, part := range v.TextParts() {
		if !part.Hole || len(hostMarks(part.Marks)) == 0 {
			secrets = secrets.Union(part.Marks.Secrets())
		}
	}
	return secrets
}

func holdsSecret(v *value.Value) bool {
	return slices.ContainsFunc(v.Alternatives(), func(one *value.Value) bool { return len(secretsIn(one)) > 0 })
}

// pickers are the facts that choose which secret is in v, or whether one is, as in keys[ansible_hostname].
func pickers(reading *vars.Reading, v *value.Value) value.Marks {
	holders := map[*value.Origin]int{}
	for _, one := range v.Alternatives() {
		for _, mark := range one.AllMarks().Secrets() {
			holders[mark.Origin]++
		}
	}
	hosts := v.Marks.Where(func(mark value.Mark) bool {
		return mark.Origin.Kind == value.FromFact || mark.Origin.Kind == value.FromResult
	})
	choices := hosts.Where(func(mark value.Mark) bool {
		return mark.Via == value.Choice && !throughOpaqueLoop(trail(reading, "", mark.Origin))
	})
	// Where anything else chooses too, or a fact is in the text, it is not known that a claim is what brings the secret in.
	if len(choices) < len(hosts) || slices.ContainsFunc(choices, func(mark value.Mark) bool { return claimOf(reading, mark.Origin) == names.Platform }) {
		return nil
	}
	for _, count := range holders {
		if count < len(v.Alternatives()) {
			return choices
		}
	}
	return nil
}

// namers records each fact that is part of the name by which a secret in v is fetched, at the template that fetches it.
func (t *Trace) namers(site vars.Site, v *value.Value, like arrival) {
	sent := like.reading
	for _, one := range v.Alternatives() {
		for _, mark := range secretsIn(one) {
			namedBy := mark.Origin.NamedBy.Flowing()
			if !hasClaim(sent, namedBy) {
				continue
			}
			readings := trail(sent, "", mark.Origin)
			like.reading = readings[len(readings)-1]
			t.claims(site, namedBy, like)
		}
	}
}
