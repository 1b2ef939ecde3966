package evidence

import (
	"encoding/base64"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// passwordLead matches text after which a password comes: an option, an assignment, or a URL's user.
var passwordLead = lazy.Regexp(`(?i)((^|[\s&?;_-])(password|passwd|token|secret|api[_-]?key)=|(PG|_)PASSWORD=|--(password|token|api-key)\s+|\b(Bearer|Basic) |://[^/:@\s]+:)["']?$`)

// secretFinder gathers the parts of overrides that stand where a secret does.
type secretFinder struct {
	found []proposal.Secret
	seen  map[*value.Origin]bool
}

// Secrets returns the parts of the overrides that a plan with Focus.Overrides shows to be secrets.
func Secrets(p *plan.Plan) []proposal.Secret {
	f := &secretFinder{seen: map[*value.Origin]bool{}}
	if p.ExtraVars.Len() == 0 {
		return nil
	}
	for _, replacement := range p.Replacements {
		f.replacesVaulted(p.ExtraVars.Get(replacement.Now.Name), replacement.Was)
	}
	for _, connection := range p.Connections {
		if name := connection.Setting.Name; names.Class(name) == names.LoginPassword && p.ExtraVars.Get(name) == nil {
			f.password(connection.Site, connection.Reading, name)
		}
	}
	for _, step := range p.Steps {
		for _, silenced := range step.Writes {
			if silenced.Level == value.IncludeVars {
				f.replacesVaulted(p.ExtraVars.Get(silenced.Name), silenced.Filled)
			}
		}
		f.arguments(step)
	}
	for _, derivation := range p.Derivations {
		f.passwordsUnder(derivation.Site, derivation.Now)
	}
	return f.found
}

func (f *secretFinder) reveal(origin *value.Origin, remark func() proposal.Remark) {
	if !f.seen[origin] {
		f.seen[origin], f.found = true, append(f.found, proposal.Secret{Name: origin.Name, Path: origin.Path, Remark: remark()})
	}
}

func (f *secretFinder) lands(site vars.Site, reading *vars.Reading, origin *value.Origin, where string) {
	f.reveal(origin, func() proposal.Remark {
		return proposal.Remark{Place: source.PlaceOf(reading.Pos), Kind: "lands", Detail: "lands in " + where, Path: pathTo(reading, "", origin, site.Task)}
	})
}

// arguments looks for overrides in a step's password parameters and commands, and under secret keys of its other arguments.
func (f *secretFinder) arguments(step *plan.Step) {
	module := step.Plugin()
	for _, template := range step.Templates {
		f.passwordInFile(step.Site, template)
	}
	for _, arg := range step.Args {
		meaning := module.Parameter(arg.Name).Meaning
		if meaning == catalogue.Content {
			f.passwordInFile(step.Site, arg)
		}
		switch {
		case !arg.Value.HoldsOverride():
		case secret.PasswordParameter(module.Name, arg.Name) || module.Is(catalogue.SetsVariables) && secret.Name(arg.Name):
			f.password(step.Site, arg, "the "+arg.Name+" parameter of "+module.Name)
		case meaning.Runs():
			f.passwordInText(step.Site, arg)
		case arg.Written.Kind != value.String || meaning == catalogue.Address || step.Task.Args.Get(arg.Name) == nil:
			f.passwordsUnder(step.Site, arg)
		}
	}
	if environment := step.KeywordReading("environment"); environment != nil {
		f.passwordsUnder(step.Site, environment)
	}
}

// password reveals each override that is the whole of a password, as it is, encoded or hashed. One that is
// only an ingredient, such as a domain in a derived key, is not itself a secret.
func (f *secretFinder) password(site vars.Site, reading *vars.Reading, where string) {
	hashed := slices.ContainsFunc(reading.Reads, func(read *vars.Reading) bool {
		return read.Template != nil && read.Template.Applies("password_hash")
	})
	for _, one := range reading.Value.Alternatives() {
		for _, mark := range one.AllMarks().Overrides() {
			scalar := mark.Origin.Scalar
			if scalar == nil {
				continue
			}
			if spells(one, scalar.Str()) || hashed && isFirstRead(reading, mark.Origin) {
				f.lands(site, reading, mark.Origin, where)
			}
		}
	}
	f.passwordInText(site, reading)
}

// spells reports whether a value is just that text, perhaps in base64.
func spells(v *value.Value, text string) bool {
	return v.Known() && (strings.TrimSpace(v.Str()) == strings.TrimSpace(text) || v.Str() == base64.StdEncoding.EncodeToString([]byte(text)))
}

// isFirstRead tells what is hashed from the salt.
func isFirstRead(reading *vars.Reading, origin *value.Origin) bool {
	for !reading.IsVariable() && len(reading.Reads) > 0 {
		reading = reading.Reads[0]
	}
	return reading.Value.HasMark(func(mark value.Mark) bool { return mark.Origin == origin })
}

// passwordsUnder looks at each template of a value that stands under a secret's name.
func (f *secretFinder) passwordsUnder(site vars.Site, reading *vars.Reading) {
	for _, read := range reading.Reads {
		switch {
		case read.IsVariable() || read.Written == nil || len(overridesIn(read.Value)) == 0:
		case len(read.Written.Marks.Secrets()) > 0 && !read.Pos.File.Decrypted:
			f.password(site, read, "the secret "+read.Written.Marks.Secrets()[0].Origin.Name)
		default:
			f.passwordInText(site, read)
		}
	}
}

// passwordInText reveals an override that the repo writes where a command or a URL takes a password.
func (f *secretFinder) passwordInText(site vars.Site, reading *vars.Reading) {
	for _, one := range reading.Value.Alternatives() {
		before := ""
		for i, part := range one.Parts {
			supplied := part.Marks.Overrides()
			isPort := strings.HasSuffix(before, ":") && (i+1 == len(one.Parts) || !strings.HasPrefix(one.Parts[i+1].Text, "@"))
			if len(supplied) == 1 && !isPort && strings.ContainsAny(before[max(0, len(before)-2):], "=: ") && passwordLead().MatchString(before) {
				f.lands(site, reading, supplied[0].Origin, "the place of a password")
			}
			if before += part.Text; part.Hole {
				before += "x"
			}
		}
	}
}

// passwordInFile reveals an override that is the whole of a secret's value on a line of a file. A report hides it there too.
func (f *secretFinder) passwordInFile(site vars.Site, reading *vars.Reading) {
	for _, one := range reading.Value.Alternatives() {
		if len(one.Parts) == 0 || !slices.ContainsFunc(one.Marks.Overrides(), func(mark value.Mark) bool { return !f.seen[mark.Origin] && !mark.Origin.Secret }) {
			continue
		}
		whole := spelling(one)
		for _, part := range stretchesOf(one, whole, false) {
			if scalar := part.mark.Origin.Scalar; !part.unsure && part.mark.Via == value.Text && scalar != nil && scalar.Str() == part.text {
				if line := part.in(whole).Line(); secret.LiesAt(line.Text, line.Start, line.End) {
					f.lands(site, reading, part.mark.Origin, "the place of a password")
				}
			}
		}
	}
}

// replacesVaulted reveals the parts of an override that stand where the repo keeps something encrypted.
func (f *secretFinder) replacesVaulted(now *value.Value, was *vars.Reading) {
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
			f.reveal(mark.Origin, func() proposal.Remark {
				return proposal.Remark{Place: source.PlaceOf(was.Pos), Kind: "replaces", Detail: "replaces a value that the repo keeps in a vault"}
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

// copiedSecret finds a template of an override that brings a secret under a name that is not one.
func copiedSecret(override *vars.Reading) *proposal.Remark {
	for _, leaf := range override.Reads {
		secrets := leaf.Value.AllMarks().Where(func(mark value.Mark) bool {
			return mark.Origin.Secret && mark.Origin.Kind != value.FromUnvetted && mark.Origin.Name != override.Name
		})
		if !leaf.IsVariable() && leaf.Written != nil && !leaf.Written.Marks.Secret() && len(secrets) > 0 {
			return &proposal.Remark{Place: source.PlaceOf(leaf.Pos), Kind: "copies-secret", Detail: "copies the secret " + secrets[0].Origin.Name}
		}
	}
	return nil
}
