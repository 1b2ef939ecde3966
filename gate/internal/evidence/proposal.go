package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

// Describe returns all that a proposal alone shows. overrides is parallel to p.Overrides.
func Describe(p *proposal.Proposal) (overrides []Override, options []Option, files []ClosedFile) {
	inCommand, secrets := map[string]bool{}, map[string]bool{}
	for _, o := range p.Overrides {
		inCommand[o.Name] = inCommand[o.Name] || o.Source != proposal.FromBox && !o.Stray
		secrets[o.Name] = secrets[o.Name] || o.Value.Marks.Secret()
	}
	for _, o := range p.Overrides {
		described := describeOverride(o)
		described.AlsoInCommand = o.Source == proposal.FromBox && inCommand[o.Name]
		described.TemplateFeatures = o.TemplateFeatures(secrets)
		overrides = append(overrides, described)
	}
	for _, option := range p.Command.Options {
		if option.Name != "--connection" || option.Value == p.Command.Value(option.Name) {
			options = append(options, describeOption(option, proposal.FromCommand))
		}
	}
	for _, option := range p.Command.Environment {
		options = append(options, describeOption(option, "environment"))
	}
	for _, option := range p.BoxOptions {
		options = append(options, describeOption(option, proposal.FromBox))
	}
	for _, file := range p.Closed {
		files = append(files, ClosedFile{Name: file.Name, Source: file.Source, Reason: file.Reason})
	}
	return overrides, options, files
}

func describeOverride(o *proposal.Override) Override {
	kind := o.Value.Kind
	if !o.Value.Known() {
		// Ciphertext and the environment hold only text.
		kind = value.String
	}
	return Override{
		Place: source.PlaceOf(o.Pos), Name: o.Name, NameClass: names.Class(o.Name),
		Value: o.Value.Rewrite(hideUnknown).JSON(false), Type: kind.String(),
		Source: o.Source, Field: o.IsField, Outranked: o.Outranked, SecondReading: o.SecondReading, Stray: o.Stray,
		Protection: o.Protection, Sealed: o.Sealed, EncryptedUnderPlainName: o.EncryptedUnderPlainName,
		Secrets: slices.Clone(o.Secrets), Templated: o.Templated,
		ShellSyntax: o.Value.Any(HasShellSyntax), TypeChanges: lostBackslashes(o), Reserved: catalogue.IsReserved(o.Name),
	}
}

// hideUnknown makes a secret look the same whether or not its key was at hand.
func hideUnknown(v *value.Value) *value.Value {
	if v.Known() {
		return v
	}
	return value.NewString(value.Hidden)
}

func describeOption(o proposal.Option, from string) Option {
	return Option{
		Name: o.Name, Value: secret.Redact(o.Value), Source: from, Variable: o.Variable, SSHSettings: proposal.SSHSettings(o), Templated: jinja.Contains(o.Value),
	}
}

// HasShellSyntax is true of text that could add to a command.
func HasShellSyntax(v *value.Value) bool {
	return v.Kind == value.String && strings.ContainsAny(v.Text, "\n;&|$`<>")
}
