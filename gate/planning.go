package gate

import (
	"cmp"
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/walk"
)

// resolver reads the inventory for one release.
func (r *reading) resolver(options Options, of *release.Release) (*vars.Resolver, error) {
	command := r.proposal.Command
	sources := options.inventory(command)
	sources.Release, sources.ExtraVars = of, runOptions(r.proposal, true).ExtraVars
	hosts, err := inventory.Load(r.docs, sources)
	if err != nil {
		return nil, err
	}
	return vars.NewResolver(r.project, hosts, command, of), nil
}

// shownResolver is for a command that shows values and gives no verdict. With no version named, it shows those of the newest.
func (r *reading) shownResolver(options Options) (*vars.Resolver, error) {
	named, err := r.namedRelease(options)
	if err != nil {
		return nil, err
	}
	return r.resolver(options, named)
}

func (r *reading) namedRelease(options Options) (*release.Release, error) {
	config, err := policy.LoadConfig(r.workspace, options.policySource())
	if err != nil {
		return nil, err
	}
	return namedRelease(options, config)
}

// runOptions gives a walk the proposal's extra vars. secondReading adds those that the box's raw text would set.
func runOptions(p *proposal.Proposal, secondReading bool) vars.Options {
	options := vars.Options{ExtraVars: value.NewMapping(p.Vars.Len()), SealedExtraVars: len(p.Closed) > 0}
	sources := map[string]string{}
	for _, override := range p.Overrides {
		if !override.SecondReading {
			sources[override.Name] = override.Source
		}
	}
	for _, entry := range p.Vars.Entries() {
		options.ExtraVars.Set(entry.Key, contained(entry.Value, sources[entry.Key.Text]))
	}
	for _, override := range p.Overrides {
		if override.SecondReading && secondReading {
			options.ExtraVars.Set(value.NewString(override.Name).At(override.Pos), contained(override.Value, proposal.FromBox))
		}
	}
	return options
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
			return value.NewUnknown(value.Untrusted.Because("a template in the box"), leaf.Marks.As(value.Inert))
		}
		if features, err := jinja.FeaturesOf(leaf.Text); err != nil || len(features) > 0 {
			return leaf.With(value.MarkOf(&value.Origin{Kind: value.FromUnvetted, Secret: true}))
		}
		return leaf
	})
}

// planReadings plans the run as it would go, and as it would if a pipeline handed Ansible the box's raw text, where that sets
// further names. It also returns the proposal with the secrets marked that only the repo shows. The plans are of that one.
func planReadings(resolver *vars.Resolver, p *proposal.Proposal, lenient bool, focus plan.Focus) (*proposal.Proposal, []*plan.Plan, error) {
	var plans []*plan.Plan
	var secrets []proposal.Secret
	for _, second := range []bool{false, true} {
		options := runOptions(p, second)
		if second && options.ExtraVars.Len() == p.Vars.Len() {
			break
		}
		options.Lenient, options.OpenInputs, options.Wary = lenient || second, true, hasTypedSyntax(p)
		made, err := planWithStored(resolver, options, focus)
		if err != nil {
			return nil, nil, err
		}
		plans, secrets = append(plans, made), append(secrets, evidence.Secrets(made)...)
	}
	if marked := p.WithSecrets(secrets); marked != p {
		return planReadings(resolver, marked, lenient, focus)
	}
	return p, plans, nil
}

// planWithStored walks a wary run again for as long as it is seen to leave more text in files, which its tasks may read back.
func planWithStored(resolver *vars.Resolver, options vars.Options, focus plan.Focus) (*plan.Plan, error) {
	for {
		made, err := walk.Plan(resolver, options, focus)
		if err != nil || !options.Wary {
			return made, err
		}
		more := evidence.NewlyStored(made)
		if len(more) == 0 {
			return made, nil
		}
		options.Stored = slices.Concat(options.Stored, more)
	}
}

// hasTypedSyntax reports whether the box or a field holds text that could act as a command.
func hasTypedSyntax(p *proposal.Proposal) bool {
	return slices.ContainsFunc(p.Overrides, func(override *proposal.Override) bool {
		return override.Source == proposal.FromBox && override.Value.Any(evidence.HasShellSyntax)
	})
}

// withRepoSecrets is the proposal of planReadings, for commands that print values and give no verdict.
// A run that cannot be planned shows no more secrets, but a wrong vault password is an error.
func withRepoSecrets(resolver *vars.Resolver, p *proposal.Proposal) (*proposal.Proposal, error) {
	if p.Vars.Len() == 0 {
		return p, nil
	}
	marked, _, err := planReadings(resolver, p, true, plan.Focus{Overrides: true})
	if errors.Is(err, secret.ErrWrongKey) {
		return nil, err
	}
	return cmp.Or(marked, p), nil
}

// planWithout makes the plan that a comparison asks for. Only a limit ends it early.
func planWithout(proposed *plan.Plan, comparison *evidence.Comparison) (*plan.Plan, error) {
	if comparison == nil {
		return nil, nil
	}
	options := vars.Options{ExtraVars: value.NewMapping(0), SealedExtraVars: proposed.SealedExtraVars, Lenient: true, PassesFaults: true, OpenInputs: true}
	options.KeptKeys = comparison.KeptKeys
	for _, entry := range proposed.ExtraVars.Entries() {
		if !slices.Contains(comparison.Names, entry.Key.Text) {
			options.ExtraVars.Set(entry.Key, entry.Value)
		}
	}
	return walk.Plan(proposed.Resolver, options, comparison.Focus)
}

// traced is one plan with what became of its overrides.
type traced struct {
	*evidence.Trace
	plan  *plan.Plan
	flows []evidence.Flow
}

// trace follows a plan, with the comparisons that come before the digest.
func trace(proposed *plan.Plan, protective evidence.Protective) (*traced, error) {
	t := evidence.Follow(proposed, protective)
	flows, err := comparedFlows(t.Digested(), proposed)
	return &traced{t, proposed, flows}, err
}

// comparedFlows sets a trace against the plans without some overrides that it calls for.
func comparedFlows(t *evidence.Trace, proposed *plan.Plan) ([]evidence.Flow, error) {
	settings, err := planWithout(proposed, t.SettingsComparison())
	if err != nil {
		return nil, err
	}
	var protection *plan.Plan
	for next := t.ProtectionComparison(proposed); next != nil; next = t.ProtectionComparison(protection) {
		if protection, err = planWithout(proposed, next); err != nil {
			return nil, err
		}
	}
	return t.Flows(settings, protection), nil
}

// furtherFlows has those that need a comparison after the digest. whole is that without any override, and may be nil.
func (t *traced) furtherFlows(whole *compared) ([]evidence.Flow, error) {
	var without *plan.Plan
	if whole != nil && !whole.cutShort() {
		without = whole.without
	}
	if !t.GoesFurther(without) {
		return nil, nil
	}
	return comparedFlows(t.Trace, t.plan)
}

// sureFailures walks the run again for the tasks that may fail. A run that cannot be planned that far shows none.
func sureFailures(proposed *plan.Plan) []evidence.Failure {
	focus, needed := evidence.FailureFocus(proposed)
	if !needed {
		return nil
	}
	options := proposed.Unwary()
	options.EveryGuard = true
	closer, err := walk.Plan(proposed.Resolver, options, focus)
	if err != nil {
		return nil
	}
	return evidence.FailuresOf(closer)
}
