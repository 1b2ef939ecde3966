package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/spelling"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Check judges a command. An error means that there is no verdict.
func Check(ctx context.Context, options Options) (*Result, error) {
	return check(ctx, options, checkFocus)
}

// checkFocus is all that a verdict rests on.
var checkFocus = plan.Focus{Overrides: true, Facts: true}

func check(ctx context.Context, options Options, focus plan.Focus) (*Result, error) {
	c, err := establish(ctx, options, focus)
	if err != nil {
		return nil, err
	}
	options.progress("Judging")
	result, err := c.judgeAll(ctx, options)
	if err != nil {
		return nil, err
	}
	result.Digest, result.Overrides = c.input.Approval.Digest, c.overrides(result.Findings)
	result.Findings = c.oneForEachFile(result.Findings)
	result.Command = secret.RedactEach(append([]string{"ansible-playbook"}, c.proposal.Command.Args()...))
	result.Changes = c.changes
	for _, override := range result.Overrides {
		if c.compared == nil || c.compared.without.ExtraVars.Get(override.Name) != nil {
			result.Kept = append(result.Kept, override.Name)
		}
	}
	result.NotCompared = append(result.NotCompared, c.compared.notCompared()...)
	result.Record = c.record()
	result.judged = &judged{c.workspace, c.proposal}
	return result, nil
}

// PolicyInput returns what policies are given when they judge the command.
func PolicyInput(ctx context.Context, options Options) (json.RawMessage, error) {
	c, err := establish(ctx, options, checkFocus)
	if err != nil {
		return nil, err
	}
	return policy.Encode(c.input)
}

// checking is a command with all the evidence on it.
type checking struct {
	*reading
	*judging
	// proposal is that of the reading, with the secrets marked that only the repo shows.
	proposal *proposal.Proposal
	// traces has the run as proposed, then any second reading of the box.
	traces []*traced
	// compared is nil where no override can be left out.
	compared *compared
	// changes is nil for the other family, whose changes are only judged.
	changes *Changes
	// covered is Record.Covered.
	covered map[string]string
	input   *evidence.Input
	// other is the same command under the other family of releases, where that may run it otherwise.
	other *checking
}

func establish(ctx context.Context, options Options, focus plan.Focus) (*checking, error) {
	options.progress("Reading the command")
	r, err := read(options)
	if err != nil {
		return nil, err
	}
	if len(r.proposal.Command.Playbooks) == 0 {
		return nil, errNoPlaybook
	}
	j, err := prepareJudging(ctx, r.workspace, options, "check")
	if err != nil {
		return nil, err
	}
	options.progress("Planning the run")
	c, err := j.follow(r, options, focus)
	if err == nil && (c.other == nil || refuseEmptyLimit(c.other.traces[0].plan) != nil) {
		err = refuseEmptyLimit(c.traces[0].plan)
	}
	if ignored := r.settings.Ignored; err != nil && ignored != "" {
		return nil, fmt.Errorf("%w\nAnsible ignores %s, since its folder is world-writable", err, ignored)
	} else if err != nil {
		return nil, err
	}
	waivers, err := c.config.Waivers(options.Waive, options.Reason)
	if err != nil {
		return nil, err
	}
	// The run without its overrides may read other files, which the digest must not cover.
	dry, err := c.withoutKeys(options)
	if err != nil {
		return nil, err
	}
	approval := sync.OnceValues(func() (evidence.Approval, error) { return c.approval(options, waivers, dry) })
	if options.Expect != "" {
		// It may walk the run again, which nothing else may do meanwhile.
		_, _ = approval()
	}
	options.progress("Comparing with the run without overrides")
	var otherErr error
	var work sync.WaitGroup
	if work.Go(func() { _, _ = approval() }); c.other != nil {
		work.Go(func() { otherErr = c.other.gather(ctx, options, waivers, approval, false) })
	}
	err = c.gather(ctx, options, waivers, approval, true)
	work.Wait()
	return c, cmp.Or(err, otherErr)
}

// gather sets the run against the one without its overrides, and makes the input of the policies.
func (c *checking) gather(ctx context.Context, options Options, waivers []evidence.Waiver, approval func() (evidence.Approval, error), isShown bool) error {
	input, err := c.policyInput(options)
	if err != nil {
		return err
	}
	input.Waivers, c.compared = waivers, compareWithout(c.traces[0].plan)
	if input.Approval, err = approval(); err != nil {
		return err
	}
	input.Failures = sureFailures(c.traces[0].plan)
	if input.Skipped, err = skippedProtection(c.traces[0].plan, c.protective); err != nil {
		return err
	}
	switchedOn, err := planWithout(c.traces[0].plan, c.traces[0].FallbackComparison())
	if err != nil {
		return err
	}
	withoutChoosers := compareWithoutOnly(c.traces[0].plan, c.traces[0].ChoosersInProtection(), c.compared)
	ofSeconds := make([]*compared, len(c.traces)-1)
	for i, second := range c.traces[1:] {
		ofSeconds[i] = compareWithout(second.plan)
	}
	// The plans can be read side by side while nothing walks the run.
	c.traces[0].plan.Resolver.ForgetResults()
	var beside sync.WaitGroup
	found := evidence.Objections{Flows: input.Flows}
	beside.Go(func() {
		difference := c.compared.differenceWith(withoutChoosers)
		found.Landings = c.landings(switchedOn, difference, ofSeconds)
		found = found.With(c.compared.passedOver(c.protective, difference))
		for _, second := range ofSeconds {
			found = found.With(second.passedOver(c.protective, second.differenceWith(nil)))
		}
	})
	if c.compared != nil && c.compared.err == nil {
		input.Changes = evidence.ChangesOf(c.compared.changes(), evidence.Versions{After: []*plan.Plan{c.compared.with}}, c.protective)
	}
	if isShown {
		c.changes = publicChanges(c.compared.changes(), input.Changes, []*plan.Plan{c.traces[0].plan}, &hostSets{sets: [][]string{}})
	}
	beside.Wait()
	for i, whole := range append([]*compared{c.compared}, ofSeconds...) {
		further, err := c.traces[i].furtherFlows(whole)
		if err != nil {
			return err
		}
		apart := unmasking{c.traces[i], c.protective, typedNames(c.proposal, input.Overrides), whole, switchedOn}
		if found, err = apart.addTo(found.With(evidence.Objections{Flows: further})); err != nil {
			return err
		}
	}
	input.Flows, input.Landings = found.Flows, found.Landings
	if input, err = c.engine.WithReasons(ctx, input); err != nil {
		return err
	}
	c.input, err = c.engine.Exempt(ctx, input)
	return err
}

var errNoPlaybook = errors.New("the command names no playbook")

// followOne plans a command for one release, and traces its overrides.
func (j *judging) followOne(r *reading, resolver *vars.Resolver, p *proposal.Proposal, focus plan.Focus, lenient bool) (*checking, error) {
	marked, plans, err := planReadings(resolver, p, lenient, focus)
	if err != nil {
		return nil, err
	}
	c := &checking{reading: r, judging: j, proposal: marked}
	for _, made := range plans {
		t, err := trace(made, j.protective)
		if err != nil {
			return nil, err
		}
		c.traces = append(c.traces, t)
	}
	return c, nil
}

// landings has those of the run as proposed, and those of the names that only a second reading sets.
func (c *checking) landings(switchedOn *plan.Plan, difference func() evidence.Difference, ofSeconds []*compared) []evidence.Landing {
	var without *plan.Plan
	if c.compared != nil {
		without = c.compared.without
	}
	proposed := c.traces[0]
	all := proposed.Landings(without, switchedOn, difference)
	for i, second := range c.traces[1:] {
		all = append(all, slices.DeleteFunc(second.Landings(without, nil, ofSeconds[i].differenceWith(nil)), func(one evidence.Landing) bool {
			return proposed.Outcomes()[one.Name] != nil
		})...)
	}
	return all
}

// traceOf is that of the reading which sets an override.
func (c *checking) traceOf(override *proposal.Override) *traced {
	if override.SecondReading {
		return c.traces[len(c.traces)-1]
	}
	return c.traces[0]
}

// policyInput gathers the evidence of the proposal, the plans and the config.
func (c *checking) policyInput(options Options) (*evidence.Input, error) {
	input, proposed := newInput("check", options), c.traces[0].plan
	input.Run, input.Gaps = evidence.RunOf(proposed), evidence.GapsOf(proposed)
	input.OptionFields, input.Unmatched, input.Outranked = evidence.OptionFieldsOf(proposed), evidence.UnmatchedOf(proposed), evidence.OutrankedOf(proposed)
	input.Ungathered = evidence.UngatheredOf(proposed, c.protective)
	input.Plays = evidence.PlaysOf(proposed, c.config.Reads("host_names"))
	for _, t := range c.traces {
		for _, flow := range t.flows {
			if t == c.traces[0] || !slices.ContainsFunc(input.Flows, func(known evidence.Flow) bool { return reflect.DeepEqual(known, flow) }) {
				input.Flows = append(input.Flows, flow)
			}
		}
	}
	input.Overrides, input.Options, input.Files = evidence.Describe(c.proposal)
	values := make([]*value.Value, len(input.Overrides))
	knownNames := sync.OnceValue(func() []string { return evidence.KnownNames(proposed) })
	for i, override := range c.proposal.Overrides {
		t := c.traceOf(override)
		values[i], input.Overrides[i] = override.Value, evidence.Enrich(input.Overrides[i], t.Outcomes()[override.Name], t.plan)
		if !input.Overrides[i].Read && !override.Stray {
			input.Overrides[i].Nearest = spelling.Nearest(override.Name, knownNames())
		}
	}
	return input, errors.Join(c.noteReadElsewhere(input.Overrides), c.config.Annotate(input, values))
}
