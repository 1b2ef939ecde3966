package gate

import (
	"fmt"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/walk"
)

// refuseEmptyLimit stops where Ansible does: at a limit that leaves none of the inventory's hosts.
// A field that names a file is left to the rules, since that file may not have been read.
func refuseEmptyLimit(p *plan.Plan) error {
	given, command := p.Resolver.Given, p.Resolver.Command
	_, dynamic := given.StandIn()
	if dynamic || len(given.Members("all")) == 0 || command.Field("limit").NamesFile() {
		return nil
	}
	if hosts, err := given.Limit(command.Value("--limit")); err != nil || len(hosts) > 0 {
		return err
	}
	hint := ""
	for _, unmatched := range evidence.UnmatchedOf(p) {
		if unmatched.Option == "--limit" && unmatched.Nearest != "" && hint == "" {
			hint = "; did you mean " + unmatched.Nearest + "?"
		}
	}
	if len(command.Field("limit").Items) > 0 && hint == "" {
		hint = "; a field can only pick among the hosts that the command selects"
	}
	return fmt.Errorf("the limit leaves no host of the inventory, so Ansible would refuse to start%s", hint)
}

// skippedProtection walks the run again without a field's tags, without a field's skipped tags, and then without the command's too.
func skippedProtection(run *plan.Plan, protective evidence.Protective) (all []evidence.Skipped, err error) {
	byField, byCommand := evidence.SkippedTags(run)
	picked, options, last := run.Resolver.Command.Field("tags").Items, run.Options, run
	options.Lenient = true
	if len(byField)+len(picked) > 0 {
		if last, err = walk.Plan(run.Resolver, options, protective.Settling()); err != nil {
			return nil, err
		}
	}
	if len(picked) > 0 {
		if focus, atStake := protective.Undone(run, last); atStake {
			own := *run.Resolver
			own.Command = own.Command.WithOwnTags()
			whole, err := walk.Plan(&own, options, focus)
			all = protective.Skipped(last, whole, err, focus, evidence.Skipped{Source: proposal.FromBox, Option: "tags", Tags: picked})
		}
	}
	if len(byField) > 0 {
		skipping, focus := last, protective.Unguarded(last, byField)
		if last, err = walk.Plan(last.Resolver.WithoutSkipping(byField), options, focus); err != nil {
			return nil, err
		}
		all = append(all, protective.Skipped(skipping, last, nil, focus, evidence.Skipped{Source: proposal.FromBox, Option: "skip-tags", Tags: byField})...)
	}
	if len(byCommand) > 0 {
		focus := protective.Unreached(last)
		whole, err := walk.Plan(last.Resolver.WithoutSkipping(byCommand), options, focus)
		all = append(all, protective.Skipped(last, whole, err, focus, evidence.Skipped{Source: proposal.FromCommand, Option: "skip-tags", Tags: byCommand})...)
	}
	return all, nil
}
