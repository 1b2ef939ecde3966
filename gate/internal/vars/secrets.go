package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
)

type preparedKey struct {
	name    string
	written *value.Value
}

// prepared is a written value with its secrets marked.
type prepared struct {
	value *value.Value
	// dynamic says that it holds a template or a vault value.
	dynamic bool
}

func (r *Resolver) prepare(name string, written *value.Value) prepared {
	if written.Kind == value.Bool || written.Kind == value.Null || written.Kind == value.Object {
		return prepared{value: written}
	}
	key := preparedKey{name, written}
	ready, ok := r.prepared[key]
	if !ok {
		ready.value = markSecrets(name, written, false, &ready.dynamic)
		// A scalar with no place was made by the walk, and is not likely to be seen again. Lists of hosts are.
		if written.Pos.File != nil || written == r.transport || ready.dynamic || written.Kind == value.List || written.Kind == value.Map {
			r.prepared[key] = ready
		}
	}
	return ready
}

// Shown returns a value as it is written, with its secrets marked.
func (r *Resolver) Shown(name string, written *value.Value) *value.Value {
	return r.prepare(name, written).value.Rewrite(func(leaf *value.Value) *value.Value {
		switch {
		case leaf.Kind == value.Encrypted:
			return r.decrypt(name, leaf)
		case jinja.IsTemplate(leaf) && !secret.CouldBe(leaf) && (leaf.Pos.File == nil || !leaf.Pos.File.Decrypted):
			return value.NewString(leaf.Text)
		}
		return leaf
	})
}

// MarkSecrets marks the secrets of a value that was not evaluated.
func MarkSecrets(name string, written *value.Value) *value.Value {
	return markSecrets(name, written, false, new(bool))
}

// markSecrets judges each scalar under the nearest key above it. inSecrets says that a key further up names secrets.
func markSecrets(name string, v *value.Value, inSecrets bool, dynamic *bool) *value.Value {
	switch v.Kind {
	case value.Map:
		marked, inSecrets := v, inSecrets || secret.Name(name)
		for _, entry := range v.Entries() {
			if changed := markSecrets(entry.Key.KeyText(), entry.Value, inSecrets, dynamic); changed != entry.Value {
				if marked == v {
					marked = new(*v)
					marked.Map = v.Map.Clone()
				}
				marked.Map.Set(entry.Key, changed)
			}
		}
		return marked
	case value.List:
		marked := v
		for i, item := range v.Items {
			if changed := markSecrets(name, item, inSecrets, dynamic); changed != item {
				if marked == v {
					marked = new(*v)
					marked.Items = slices.Clone(v.Items)
				}
				marked.Items[i] = changed
			}
		}
		return marked
	default:
		*dynamic = *dynamic || v.Kind == value.Encrypted || jinja.IsTemplate(v)
		if v.Pos.File != nil && v.Pos.File.Decrypted && len(v.Marks.From(value.FromOverride)) == 0 && !jinja.IsTemplate(v) {
			return v.With(vaultMark(name, v.Pos))
		}
		if isSecret(name, v) || inSecrets && v.Kind == value.String && !jinja.IsTemplate(v) && len(v.Marks) == 0 && secret.CouldBe(v) {
			return v.With(secretMark(name, v.Pos))
		}
		return v
	}
}

func isSecret(name string, v *value.Value) bool {
	switch {
	case v.Kind == value.Object || v.Marks.Secret():
		return false
	case !v.Known() || jinja.IsTemplate(v) && secret.Name(name):
		return secret.Name(name)
	}
	kind, _ := secret.Detect(name, v)
	return kind != ""
}

func secretMark(name string, pos source.Pos) value.Marks {
	return value.MarkOf(&value.Origin{Kind: value.FromSecret, Name: name, Secret: true, Pos: pos})
}

type secretKey struct {
	name string
	pos  source.Pos
}

// sharedMark gives a secret that is come upon again the origin that it had, so that marks do not pile up on a value which a loop builds.
func (r *Resolver) sharedMark(like value.Origin) value.Marks {
	like.Kind, like.Secret = value.FromSecret, true
	key := secretKey{like.Name, like.Pos}
	if known := r.secretMarks[key]; known != nil {
		if was := known[0].Origin; was.Vaulted == like.Vaulted && was.Ciphertext == like.Ciphertext && slices.Equal(was.NamedBy, like.NamedBy) {
			return known
		}
	}
	lazy.Put(&r.secretMarks, key, value.MarkOf(new(like)))
	return r.secretMarks[key]
}

// fetchedMark is for a secret that is asked for by a name with the marks namedBy.
func (s *Scope) fetchedMark(name string, namedBy value.Marks) value.Marks {
	return s.Run.sharedMark(value.Origin{Name: name, Pos: s.here(), NamedBy: namedBy})
}

func vaultMark(name string, pos source.Pos) value.Marks {
	marks := secretMark(name, pos)
	marks[0].Origin.Vaulted = true
	return marks
}

// decrypt opens a vault value of the repo. One that stays shut fails a run only if the run reads it.
func (r *Resolver) decrypt(name string, sealed *value.Value) *value.Value {
	own := value.Origin{Name: name, Pos: sealed.Pos, Vaulted: true}
	opened, err := r.Project.Docs.Keys.OpenValue(sealed)
	if err != nil {
		own.Ciphertext = strings.Join(strings.Fields(sealed.Text), "")
		return value.NewUnknown(value.NoKey.Because("a vault value, for want of its password"), sealed.Marks.Union(r.sharedMark(own)))
	}
	return opened.With(sealed.Marks.Union(r.sharedMark(own)))
}

// HiddenIfNamedFreely hides the content of a file whose name ends in an override's text: that could be any file of the checkout.
func HiddenIfNamedFreely(content, name *value.Value) *value.Value {
	for _, one := range name.Alternatives() {
		if parts := one.TextParts(); len(parts) > 0 && len(parts[len(parts)-1].Marks.Overrides()) > 0 {
			return content.With(value.MarkOf(&value.Origin{Kind: value.FromUnvetted, Secret: true}))
		}
	}
	return content
}

// MayWriteSecret reports whether a template file has a secret within its reach here. That costs less than to fill it in.
func (s *Scope) MayWriteSecret(path string) bool {
	names, fetches := s.Run.References.SecretsBehind(path)
	return fetches || slices.ContainsFunc(names, func(name string) bool {
		elsewhere := s.InventoryVars().Column(name) != nil || s.Run.setFacts[name] != nil || s.Run.includeVars[name] != nil
		return elsewhere || s.Without().Read(name).Value.AllMarks().Secret()
	})
}
