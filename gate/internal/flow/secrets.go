package flow

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// Revealed is a part of an override that the repo shows to be a secret.
type Revealed struct {
	Origin *value.Origin
	facts.Evidence
	// InClear is false where this part was protected already, or is empty. One that it outranks may still be in clear.
	InClear bool
}

// passwordLead matches text after which a password comes: an option, an assignment, or a URL's user.
var passwordLead = lazy.Regexp(`(?i)((^|[\s&?;_-])(password|passwd|token|secret|api[_-]?key)=|(PG|_)PASSWORD=|--(password|token|api-key)\s+|\b(Bearer|Basic) |://[^/:@\s]+:)["']?$`)

// reveal records that an origin stands where a secret does, and marks it as one if it could be.
func (t *tracer) reveal(origin *value.Origin, evidence func() facts.Evidence) {
	outcome := t.Overrides[origin.Name]
	if outcome == nil || t.revealed[origin] {
		return
	}
	inClear := !origin.Secret && origin.Scalar != nil && secret.CouldBe(origin.Scalar)
	origin.Secret, t.revealed[origin] = origin.Secret || inClear, true
	outcome.Revealed = append(outcome.Revealed, Revealed{origin, evidence(), inClear})
}

func (t *tracer) lands(s *resolve.Scope, reading *resolve.Reading, origin *value.Origin, where string) {
	t.reveal(origin, func() facts.Evidence {
		return facts.Evidence{Place: source.PlaceOf(reading.Pos), Kind: "lands", Detail: "lands in " + where, Path: pathTo(reading, origin, s.Task)}
	})
}

// passwordArguments looks for overrides in a task's password parameters, and under secret keys of its other ones.
func (t *tracer) passwordArguments(s *resolve.Scope) {
	module := playbook.BaseName(s.Task.Module)
	for _, name := range s.ArgNames() {
		written := s.Task.Args.Get(name)
		isPassword := secret.PasswordParameter(module, name) || (module == "set_fact" || module == "add_host") && secret.Name(name)
		if !isPassword && written != nil && written.Kind == value.String && name != "url" {
			continue
		}
		if reading := s.Arg(name); reading != nil && isPassword {
			t.password(s, reading, "the "+name+" parameter of "+module)
		} else if reading != nil {
			t.passwordsUnder(s, reading)
		}
	}
	if written := s.Keyword("environment"); written != nil {
		t.passwordsUnder(s, s.Evaluate("environment", written))
	}
}

// password reveals each override that is the whole of a password, as it is or hashed. One that is
// only an ingredient, such as a domain in a derived key, is not itself a secret.
func (t *tracer) password(s *resolve.Scope, reading *resolve.Reading, where string) {
	hashed := slices.ContainsFunc(reading.Reads, func(read *resolve.Reading) bool {
		return read.Written != nil && strings.Contains(read.Written.Text, "password_hash")
	})
	for _, one := range reading.Value.Alternatives() {
		for _, mark := range overridesIn(one).Flowing() {
			scalar := mark.Origin.Scalar
			if scalar == nil {
				continue
			}
			if one.Known() && strings.TrimSpace(one.Str()) == strings.TrimSpace(scalar.Str()) || hashed && isFirstRead(reading, mark.Origin) {
				t.lands(s, reading, mark.Origin, where)
			}
		}
	}
	t.passwordInText(s, reading)
}

// isFirstRead tells what is hashed from the salt.
func isFirstRead(reading *resolve.Reading, origin *value.Origin) bool {
	for !reading.IsVariable() && len(reading.Reads) > 0 {
		reading = reading.Reads[0]
	}
	return slices.ContainsFunc(reading.Value.AllMarks(), func(mark value.Mark) bool { return mark.Origin == origin })
}

// passwordsUnder looks at each template of a value that stands under a secret's name.
func (t *tracer) passwordsUnder(s *resolve.Scope, reading *resolve.Reading) {
	for _, read := range reading.Reads {
		switch {
		case read.IsVariable() || read.Written == nil || len(overridesIn(read.Value)) == 0:
		case len(read.Written.Marks.Secrets()) > 0 && !read.Pos.File.Decrypted:
			t.password(s, read, "the secret "+read.Written.Marks.Secrets()[0].Origin.Name)
		default:
			t.passwordInText(s, read)
		}
	}
}

// passwordInText reveals an override that the repo writes where a command or a URL takes a password.
func (t *tracer) passwordInText(s *resolve.Scope, reading *resolve.Reading) {
	for _, one := range reading.Value.Alternatives() {
		before := ""
		for i, part := range one.Parts {
			supplied := part.Marks.From(value.FromOverride).Flowing()
			isPort := strings.HasSuffix(before, ":") && (i+1 == len(one.Parts) || !strings.HasPrefix(one.Parts[i+1].Text, "@"))
			if len(supplied) == 1 && !isPort && strings.ContainsAny(before[max(0, len(before)-2):], "=: ") && passwordLead().MatchString(before) {
				t.lands(s, reading, supplied[0].Origin, "the place of a password")
			}
			if before += part.Text; part.Hole {
				before += "x"
			}
		}
	}
}

// replacesVaulted reveals the parts of an override that stand where the repo keeps something encrypted.
func (t *tracer) replacesVaulted(now *value.Value, was *resolve.Reading) {
	var compare func(now, old *value.Value)
	compare = func(now, old *value.Value) {
		for _, entry := range now.Entries() {
			if old.Kind == value.Map && old.Map.Lookup(entry.Key) != nil {
				compare(entry.Value, old.Map.Lookup(entry.Key))
			}
		}
		for i, item := range now.Items {
			if now.Kind == value.List && old.Kind == value.List && len(old.Items) > 0 {
				compare(item, old.Items[min(i, len(old.Items)-1)])
			}
		}
		if !isVaulted(old) {
			return
		}
		for _, mark := range now.Marks.From(value.FromOverride) {
			t.reveal(mark.Origin, func() facts.Evidence {
				return facts.Evidence{Place: source.PlaceOf(was.Pos), Kind: "replaces", Detail: "replaces a value that the repo keeps in a vault"}
			})
		}
	}
	if was.Written != nil {
		compare(now, was.Value)
	}
}

// isVaulted is true of a value that is wholly from a vault, or from a vault_ name that a sealed file may hold.
func isVaulted(v *value.Value) bool {
	return len(v.Parts) <= 1 && slices.ContainsFunc(v.Marks, func(mark value.Mark) bool { return mark.Via == value.Text && mark.Origin.Vaulted })
}

// copiesSecret finds a template of the override that brings a secret under a name that is not one.
func (t *tracer) copiesSecret(s *resolve.Scope, outcome *Outcome) {
	for _, leaf := range s.Read(outcome.name).Reads {
		secrets := leaf.Value.AllMarks().Where(func(mark value.Mark) bool {
			return mark.Origin.Secret && mark.Origin.Kind != value.FromUnvetted && mark.Origin.Name != outcome.name
		})
		if leaf.IsVariable() || leaf.Written == nil || leaf.Written.Marks.Secret() || len(secrets) == 0 || outcome.CopiesSecret != nil {
			continue
		}
		outcome.CopiesSecret = &facts.Evidence{Place: source.PlaceOf(leaf.Pos), Kind: "copies-secret", Detail: "copies the secret " + secrets[0].Origin.Name}
	}
}
