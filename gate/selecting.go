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

// skippedProtection walks the run again without a field's skipped tags, and then without the command's too.
// It also walks it without a field's tags.
func skippedProtection(skipping *plan.Plan, protective evidence.Protective) (all []evidence.Skipped, err error) {
	byField, byCommand := evidence.SkippedTags(skipping)
	if run, picked := skipping, skipping.Resolver.Command.Field("tags").Items; len(byField)+len(picked) > 0 {
		options := run.Options
		options.Lenient = true
		if skipping, err = walk.Plan(run.Resolver, options, protective.Settling()); err != nil {
			return nil, err
		}
		if len(picked) > 0 {
			own, focus := *run.Resolver, protective.Undone(run, skipping)
			own.Command = own.Command.WithOwnTags()
			// The field may pick the only part of the command that can be planned.
			if whole, err := walk.Plan(&own, options, focus); err == nil {
				all = protective.Skipped(whole, focus, proposal.FromBox, "tags", picked)
			}
		}
	}
	for _, from := range []struct {
		source string
		tags   []string
	}{{proposal.FromBox, byField}, {proposal.FromCommand, byCommand}} {
		if len(from.tags) == 0 {
			continue
		}
		options, focus := skipping.Options, protective.Unreached(skipping)
		options.Lenient = true
		// The command may skip what cannot be planned. A field may not, or it could hide work behind that.
		if skipping, err = walk.Plan(skipping.Resolver.WithoutSkipping(from.tags), options, focus); err != nil && from.source == proposal.FromBox {
			return nil, err
		}
		all = append(all, protective.Skipped(skipping, focus, from.source, "skip-tags", from.tags)...)
	}
	return all, nil
}
