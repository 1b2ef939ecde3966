package gate

import (
	"errors"
	"reflect"
	"slices"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/inventory"
	"github.com/vargate/vargate/gate/internal/jinja"
	"github.com/vargate/vargate/gate/internal/project"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/secret"
	"github.com/vargate/vargate/gate/internal/value"
)

// tracing is the run as it would go, and as it would if a pipeline handed Ansible the box's raw text.
type tracing struct {
	*flow.Trace
	// second is nil unless that text sets further names.
	second *flow.Trace
}

func (r *reading) resolver(options Options) (*resolve.Resolver, error) {
	command := r.proposal.Command
	hosts, err := inventory.Load(r.docs, inventory.Options{Sources: command.Values("--inventory"), Snapshot: options.InventorySnapshot})
	if err != nil {
		return nil, err
	}
	return resolve.New(project.New(r.docs), hosts, command), nil
}

func (r *reading) trace(options Options, protective flow.Protective) (*tracing, error) {
	resolver, err := r.resolver(options)
	if err != nil {
		return nil, err
	}
	t := &tracing{}
	request := flow.Request{Resolver: resolver, Walk: r.walk(), Protective: protective}
	if t.Trace, err = flow.Follow(request); err != nil {
		return nil, err
	}
	further := request.Walk.ExtraVars.Clone()
	for _, override := range r.proposal.Overrides {
		if override.SecondReading {
			further.Set(value.NewString(override.Name).At(override.Pos), contained(override.Value, proposal.FromBox))
		}
	}
	if further.Len() > request.Walk.ExtraVars.Len() {
		request.Walk.ExtraVars, request.Walk.Lenient = further, true
		t.second, err = flow.Follow(request)
	}
	return t, err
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

// outcome is what became of an override.
func (t *tracing) outcome(override *proposal.Override) (*flow.Outcome, *flow.Trace) {
	trace := t.Trace
	if override.SecondReading && t.second != nil {
		trace = t.second
	}
	if outcome := trace.Overrides[override.Name]; outcome != nil {
		return outcome, trace
	}
	return &flow.Outcome{}, trace
}

// flows are those of either reading.
func (t *tracing) flows() []facts.Flow {
	flows := t.Flows
	if t.second != nil {
		for _, further := range t.second.Flows {
			if !slices.ContainsFunc(flows, func(known facts.Flow) bool { return reflect.DeepEqual(known, further) }) {
				flows = append(flows, further)
			}
		}
	}
	return flows
}
