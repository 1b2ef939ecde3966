package proposal

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

const (
	// mostRemarks bounds what is reported of one override.
	mostRemarks = 10
	// longestPath bounds the text that each part of a value carries about where it is.
	longestPath = 160
)

// inspector walks the value of one override. It gives each part an origin, opens what is
// encrypted, and notes secrets and templates.
type inspector struct {
	*Override
	keys *secret.Keyring
	// envelope says how the whole file was encrypted, if it was.
	envelope string
}

// spot is a place inside an override.
type spot struct {
	path string
	// key is the nearest name above it.
	key string
	// context is a fuller name, such as "passwords_alice" for {passwords: {alice: ...}}.
	context string
}

func (s spot) item(index int) spot {
	s.path = tail(s.path + "[" + strconv.Itoa(index) + "]")
	return s
}

func (s spot) entry(parent, key *value.Value) spot {
	name := tail(key.KeyText())
	if key.Marks.Secret() {
		name = value.Hidden
	}
	inner := spot{path: tail(s.path + "." + name), key: name, context: s.key + "_" + name}
	// Lists of environment variables are written as {name: DB_PASSWORD, value: ...}.
	if label := parent.Get("name"); name == "value" && label != nil && secret.Name(tail(label.Text)) {
		inner.key = tail(label.Text)
	}
	return inner
}

func (s spot) suggestsSecret() bool { return secret.Suggests(s.key) || secret.Suggests(s.context) }

func tail(text string) string {
	if len(text) <= longestPath {
		return text
	}
	return "..." + strings.ToValidUTF8(text[len(text)-longestPath:], "")
}

func (r *reader) inspect(o *Override, written *value.Value, envelope string) (err error) {
	written.Walk(func(part *value.Value) {
		if r.searched <= source.SecretSearch.Max && secret.ValueEnvelope(part) == "" {
			r.searched += secret.SearchCost(part.Text)
		}
	})
	if r.searched > source.SecretSearch.Max {
		return source.SecretSearch.Exceeded(o.Pos)
	}
	in := inspector{Override: o, keys: r.docs.Keys, envelope: envelope}
	o.Protection = envelope
	in.noteKey(o.key)
	o.Value, o.Given, err = in.walk(written, spot{key: tail(o.Name)})
	return err
}

// marked returns a copy of v with a new origin.
func (in *inspector) marked(v *value.Value, at spot) (*value.Value, *value.Origin) {
	origin := &value.Origin{Kind: value.FromOverride, Name: in.Name, Path: at.path, Pos: v.Pos}
	in.Origins = append(in.Origins, origin)
	copied := v.At(v.Pos)
	copied.Marks = value.MarkOf(origin)
	if v.Kind == value.List || v.Kind == value.Map {
		copied.Marks[0].Via = value.Choice
	} else if v.Known() {
		origin.Scalar = copied
	}
	return copied, origin
}

// walk returns v as the play gets it, and as it was given. They are one value unless part of it is encrypted.
func (in *inspector) walk(v *value.Value, at spot) (opened, given *value.Value, err error) {
	switch v.Kind {
	case value.List:
		return in.list(v, at)
	case value.Map:
		return in.mapping(v, at)
	default:
	}
	if envelope := secret.ValueEnvelope(v); envelope != "" {
		return in.encrypted(v, at, envelope)
	}
	opened, origin := in.marked(v, at)
	origin.Secret = in.envelope != "" || in.noteSecret(v, at)
	// The box may hold no Jinja, however it is marked: a pipeline may drop the mark.
	in.Templated = in.Templated || in.Source == FromBox && v.Unsafe && jinja.Contains(v.Text)
	// Ansible templates the strings of a vaulted file. It never sees an age file but through run, which marks them.
	opened.Unsafe = opened.Unsafe || in.envelope == "age" && v.Kind == value.String
	if v.Kind == value.Encrypted {
		in.noteFeature(v.Pos, "marker-key", "a vault marker on text that is no ciphertext")
		origin.Secret, in.Sealed = true, true
		return sealed(opened), opened, nil
	}
	return opened, opened, in.noteTemplate(opened, at)
}

func (in *inspector) list(v *value.Value, at spot) (opened, given *value.Value, err error) {
	opened, _ = in.marked(v, at)
	given = opened.At(v.Pos)
	opened.Items, given.Items = make([]*value.Value, len(v.Items)), make([]*value.Value, len(v.Items))
	for i, item := range v.Items {
		if opened.Items[i], given.Items[i], err = in.walk(item, at.item(i)); err != nil {
			return nil, nil, err
		}
	}
	return opened, given, nil
}

func (in *inspector) mapping(v *value.Value, at spot) (opened, given *value.Value, err error) {
	opened, _ = in.marked(v, at)
	given = opened.At(v.Pos)
	opened.Map, given.Map = value.NewMapping(v.Map.Len()), value.NewMapping(v.Map.Len())
	for _, entry := range v.Entries() {
		key, origin := in.marked(entry.Key, at)
		origin.Secret = in.noteSecret(entry.Key, spot{path: at.path})
		if name, glued := gluedPair(entry); glued != nil {
			origin.Secret = origin.Secret || in.noteSecret(glued, spot{path: at.path, key: name})
		}
		in.noteKey(key)
		inner := at.entry(v, key)
		origin.Path = inner.path
		openedEntry, givenEntry, err := in.walk(entry.Value, inner)
		if err != nil {
			return nil, nil, err
		}
		opened.Map.Set(key, openedEntry)
		given.Map.Set(key, givenEntry)
	}
	return opened, given, nil
}

// gluedPair takes {name:value} apart. For want of a blank after the colon, YAML reads it as one key with no value.
func gluedPair(entry value.Entry) (name string, glued *value.Value) {
	name, text, found := strings.Cut(entry.Key.Text, ":")
	if !found || entry.Value.Kind != value.Null {
		return "", nil
	}
	return name, value.NewString(text).At(entry.Key.Pos)
}

// isSecretAsName reports whether a variable's own name could not be shown. One spelt as names usually are always can.
func isSecretAsName(entry value.Entry) bool {
	if name := entry.Key.Text; isIdentifier(name) && name == strings.ToLower(name) {
		return false
	}
	whole, _ := secret.Detect("", entry.Key)
	part, _ := secret.Detect(gluedPair(entry))
	return whole != "" || part != ""
}

func (in *inspector) encrypted(v *value.Value, at spot, envelope string) (opened, given *value.Value, err error) {
	// Of several envelopes, age counts most, since Ansible cannot open it by itself.
	if in.Protection == "" || in.Protection == "sops" || envelope == "age" {
		in.Protection = envelope
	}
	in.EncryptedUnderPlainName = in.EncryptedUnderPlainName || !at.suggestsSecret() && in.envelope == ""
	if envelope == "sops" {
		// Nothing decrypts it: the play gets this very text.
		opened, _ = in.marked(v, at)
		in.Sealed = true
		return opened, opened, nil
	}
	plain, err := in.keys.OpenValue(v)
	if errors.Is(err, secret.ErrNoKey) {
		plain, in.Sealed = sealed(v), true
	} else if err != nil {
		return nil, nil, err
	}
	opened, origin := in.marked(plain, at)
	origin.Secret = true
	return opened, v, nil
}

func sealed(v *value.Value) *value.Value {
	return value.GiveUp(value.NoKey.Because("an encrypted value, with no key at hand"), v).At(v.Pos)
}

// noteSecret reports whether a scalar is a secret, and keeps the evidence if it came in clear.
func (in *inspector) noteSecret(v *value.Value, at spot) bool {
	kind, detail := secret.Detect(at.key, v)
	if kind == "" && at.context != "" && secret.Suggests(at.context) {
		kind, detail = secret.Detect(at.context, v)
	}
	if kind == "" || in.envelope != "" {
		return kind != ""
	}
	if at.path != "" && kind == "name" {
		detail = "holds a secret"
	}
	if at.path != "" {
		detail += " at " + strings.TrimPrefix(at.path, ".")
	}
	in.Secrets = addRemark(in.Secrets, v.Pos, kind, detail)
	return true
}

// addRemark keeps the first of each kind, and more while they are few.
func addRemark(all []Remark, pos source.Pos, kind, detail string) []Remark {
	if slices.ContainsFunc(all, func(e Remark) bool { return e.Kind == kind && (e.Detail == detail || len(all) >= mostRemarks) }) {
		return all
	}
	return append(all, Remark{Place: source.PlaceOf(pos), Kind: kind, Detail: detail})
}
