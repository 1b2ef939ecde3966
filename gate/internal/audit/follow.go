package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/parallel"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/resolve"
)

// followAll traces the runs on every core. Each has resolvers of its own, whose parsed templates its runs share.
func (a *auditor) followAll(runs []*run) {
	parallel.EachWith(len(runs), func() func(int) {
		resolvers := map[*home]*resolve.Resolver{}
		return func(i int) {
			r := runs[i]
			if resolvers[r.playbook.home] == nil {
				resolvers[r.playbook.home] = resolve.New(r.playbook.home.Project, nil, nil)
			}
			r.Trace, r.err = a.follow(*resolvers[r.playbook.home], r.playbook, r.fleet)
		}
	})
}

// follow traces a run. Where a play selects no host, it traces it again with one made up, so that no task goes unjudged.
func (a *auditor) follow(resolver resolve.Resolver, p *foundPlaybook, f *fleet) (*flow.Trace, error) {
	resolver.Command, resolver.Inventory = a.commandFor(p), f.Inventory
	if len(f.hosts()) == 0 {
		var err error
		if resolver.Inventory, err = f.WithStandIn(); err != nil {
			return nil, err
		}
	}
	request := flow.Request{Resolver: &resolver, Walk: a.Walk, Protective: a.Protective}
	request.Walk.Lenient = true
	trace, err := flow.Follow(request)
	if err != nil || a.Command.Has("--limit") || len(trace.Run.UnmatchedPatterns()) == 0 {
		return trace, err
	}
	resolver.Inventory = resolver.Inventory.WithHostsFor(trace.Run.UnmatchedPatterns())
	return flow.Follow(request)
}

// commandFor asks for the tasks tagged never too, since some command does.
func (a *auditor) commandFor(p *foundPlaybook) *proposal.Command {
	command := *a.Command
	command.Playbooks = []string{p.file.Path}
	if !command.Has("--tags") {
		command.Options = append(slices.Clip(command.Options), proposal.Option{Name: "--tags", Value: "all,never", HasValue: true})
	}
	return &command
}
