package proposal

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/source"
)

// Facts returns all that the proposal alone shows. overrides is parallel to p.Overrides.
// Values are encoded here, so an origin that is found to be secret must be marked first.
func (p *Proposal) Facts() (overrides []facts.Override, options []facts.Option, files []facts.ClosedFile) {
	inCommand, secrets := map[string]bool{}, map[string]bool{}
	for _, o := range p.Overrides {
		inCommand[o.Name] = inCommand[o.Name] || o.Source != FromBox && !o.Stray
		secrets[o.Name] = secrets[o.Name] || o.Value.Marks.Secret()
	}
	for _, o := range p.Overrides {
		described := o.describe()
		described.AlsoInCommand = o.Source == FromBox && inCommand[o.Name]
		described.TemplateFeatures = o.templateFeatures(secrets)
		overrides = append(overrides, described)
	}
	for _, option := range p.Command.Options {
		if option.Name != "--connection" || option.Value == p.Command.Value(option.Name) {
			options = append(options, option.describe(FromCommand))
		}
	}
	for _, option := range p.BoxOptions {
		options = append(options, option.describe(FromBox))
	}
	for _, file := range p.Closed {
		files = append(files, facts.ClosedFile{Name: file.Name, Source: file.Source, Reason: file.Reason})
	}
	return overrides, options, files
}

func (o *Override) describe() facts.Override {
	kind := o.Value.Kind
	if !o.Value.Known() {
		// Ciphertext and the environment hold only text.
		kind = value.String
	}
	return facts.Override{
		Place: source.PlaceOf(o.Pos), Name: o.Name, NameClass: names.Class(o.Name),
		Value: o.Value.Rewrite(hideUnknown).JSON(false), Type: kind.String(),
		Source: o.Source, Outranked: o.Outranked, SecondReading: o.SecondReading, Stray: o.Stray,
		Protection: o.Protection, Sealed: o.Sealed, EncryptedUnderPlainName: o.encryptedUnderPlainName,
		Secrets: slices.Clone(o.secrets), Templated: o.templated,
		ShellSyntax: anyText(o.Value, func(text string) bool { return strings.ContainsAny(text, "\n;&|$`<>") }),
	}
}

// hideUnknown makes a secret look the same whether or not its key was at hand.
func hideUnknown(v *value.Value) *value.Value {
	if v.Known() {
		return v
	}
	return value.NewString(value.Hidden)
}

func (o Option) describe(source string) facts.Option {
	return facts.Option{
		Name: o.Name, Value: secret.Redact(o.Value), Source: source, SSHSettings: sshSettings(o), Templated: jinja.Contains(o.Value),
	}
}
