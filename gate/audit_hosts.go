package gate

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/walk"
)

// plan plans a run. With makeUp, a host is made up for each play that selects none, so that no task goes unseen.
func (all resolvers) plan(run *discover.Run, options vars.Options, focus plan.Focus, makeUp bool) (_ *plan.Plan, err error) {
	hosts := run.Fleet.Inventory
	if len(run.Fleet.Hosts()) == 0 {
		if hosts, err = hosts.WithStandIn(); err != nil {
			return nil, err
		}
	}
	if !makeUp || run.Command.Has("--limit") {
		return walk.Plan(all.of(run, hosts), options, focus)
	}
	if hasPlayWithoutHosts(run, hosts) {
		// This walk is only to see which plays get hosts from add_host or group_by.
		first, err := walk.Plan(all.of(run, hosts), options, plan.Focus{})
		if err != nil {
			return nil, err
		}
		return walk.Plan(all.of(run, hosts.WithHostsFor(first.UnmatchedPatterns)), options, focus)
	}
	first, err := walk.Plan(all.of(run, hosts), options, focus)
	if err != nil || len(first.UnmatchedPatterns) == 0 {
		return first, err
	}
	return walk.Plan(all.of(run, hosts.WithHostsFor(first.UnmatchedPatterns)), options, focus)
}

// hasPlayWithoutHosts leaves aside the patterns that only a walk can fill in.
func hasPlayWithoutHosts(run *discover.Run, hosts *inventory.Inventory) bool {
	return slices.ContainsFunc(run.Playbook.Plays(), func(play *playbook.Play) bool {
		selected, _ := hosts.Select(vars.Patterns(play.Hosts)[0].Str())
		return len(selected) == 0 && !play.Hosts.Any(jinja.IsTemplate)
	})
}
