package gate

import (
	"errors"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/resolve"
)

func (r *reading) resolver(options Options) (*resolve.Resolver, error) {
	command := r.proposal.Command
	hosts, err := inventory.Load(r.docs, inventory.Options{Sources: command.Values("--inventory"), Snapshot: options.InventorySnapshot})
	if err != nil {
		return nil, err
	}
	return resolve.New(playbook.New(r.docs), hosts, command), nil
}

// walk gives the resolver the extra vars.
func (r *reading) walk() resolve.Walk {
	walk := resolve.Walk{ExtraVars: value.NewMapping(r.proposal.Vars.Len()), SealedExtraVars: len(r.proposal.Closed) > 0}
	sources := map[string]string{}
	for _, override := range r.proposal.Overrides {
		if !override.SecondReading {
			sources[override.Name] = override.Source
		}
	}
	for _, entry := range r.proposal.Vars.Entries() {
		walk.ExtraVars.Set(entry.Key, contained(entry.Value, sources[entry.Key.Text]))
	}
	return walk
}

// contained keeps an override's templates from putting a secret, or a file of the checkout, into the report.
// One from the box is never run. One from the command is, since it may be trusted, but what it gives stays hidden
// unless it is no more than references.
func contained(v *value.Value, from string) *value.Value {
	return v.Rewrite(func(leaf *value.Value) *value.Value {
		if leaf.Kind != value.String || leaf.Unsafe || !jinja.Contains(leaf.Text) {
			return leaf
		}
		if from == proposal.FromBox {
			return value.NewUnknown("a template in the box", leaf.Marks.As(value.Inert))
		}
		if features, err := jinja.FeaturesOf(leaf.Text); err != nil || len(features) > 0 {
			return leaf.With(value.MarkOf(&value.Origin{Kind: value.FromUnvetted, Secret: true}))
		}
		return leaf
	})
}

// hideSecrets marks the overrides that only the repo shows to be secrets, for commands that print values and give no verdict.
// A run that cannot be traced shows no more of them, but a wrong vault password is an error.
func (r *reading) hideSecrets(resolver *resolve.Resolver) error {
	walk := r.walk()
	if walk.Lenient = true; walk.ExtraVars.Len() == 0 {
		return nil
	}
	if _, err := flow.Follow(flow.Request{Resolver: resolver, Walk: walk}); errors.Is(err, secret.ErrWrongKey) {
		return err
	}
	return nil
}
