package flow

import (
	"bytes"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// deliversSecret reports whether the task sends the host a secret. It also records each fact that picks which one.
// Without inValues it looks only at the file that the task copies.
func (t *tracer) deliversSecret(s *resolve.Scope, guarded, inValues bool, like landing) bool {
	if slices.Contains(contentlessModules, playbook.BaseName(s.Task.Module)) {
		return false
	}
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
			if leaf.Kind != value.List && leaf.Kind != value.Map && holdsSecret(leaf) {
				delivers = true
				t.landClaims(s, pickers(like.reading, leaf), like)
				t.namers(s, leaf, like)
			}
		})
	}
	return delivers
}

func (t *tracer) isSecretFile(path string) bool {
	_, data, err := t.Resolver.Project.Docs.Workspace.ReadPrivate(path)
	return err == nil && (secret.Envelope(data) != "" || bytes.Contains(data, []byte("PRIVATE KEY-----")))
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
func pickers(reading *resolve.Reading, v *value.Value) value.Marks {
	holders := map[*value.Origin]int{}
	for _, one := range v.Alternatives() {
		for _, mark := range one.AllMarks().Secrets() {
			holders[mark.Origin]++
		}
	}
	hosts := v.Marks.Where(func(mark value.Mark) bool {
		return mark.Origin.Kind == value.FromFact || mark.Origin.Kind == value.FromResult
	})
	choices := hosts.Where(func(mark value.Mark) bool { return mark.Via == value.Choice })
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
func (t *tracer) namers(s *resolve.Scope, v *value.Value, like landing) {
	sent := like.reading
	for _, one := range v.Alternatives() {
		for _, mark := range secretsIn(one) {
			namedBy := mark.Origin.NamedBy.Flowing()
			if !hasClaim(sent, namedBy) {
				continue
			}
			readings := trail(sent, mark.Origin)
			like.reading = readings[len(readings)-1]
			t.landClaims(s, namedBy, like)
		}
	}
}
