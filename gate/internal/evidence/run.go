package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/vars"
)

// RunOf sums up what a plan's command would do.
func RunOf(p *plan.Plan) Run {
	resolver, hosts := p.Resolver, p.Hosts()
	command := resolver.Command
	run := Run{
		Inventories: secret.RedactEach(p.Inventory.Sources()), Limit: secret.Redact(command.Value("--limit")),
		Tags: secret.RedactEach(resolver.RunTags()), SkipTags: secret.RedactEach(resolver.SkipTags()),
		CheckMode: command.Has("--check"), Hosts: hosts.Len(),
	}
	for _, name := range command.Playbooks {
		run.Playbooks = append(run.Playbooks, resolver.Workspace().File(name).Name)
	}
	var onDefault []*vars.Class
	for _, transport := range p.Transports {
		if transport.RemoteOnDefault {
			onDefault = append(onDefault, transport.Class)
		}
	}
	run.RemoteHostsOnDefaultConnection = vars.HostsOf(onDefault).Len()
	groups := map[*inventory.Group]bool{}
	for _, host := range hosts.IDs() {
		for _, group := range p.Inventory.GroupsOf(host) {
			if !groups[group] {
				groups[group] = true
				run.Groups = append(run.Groups, group.Name)
			}
		}
	}
	slices.Sort(run.Groups)
	return run
}

// Enrich returns what a proposal shows of an override, with what the plan adds. outcome is nil for one that the plan was not given.
func Enrich(o Override, outcome *Outcome, p *plan.Plan) Override {
	o.Read = p.References.IsRead(o.Name)
	o.PluginInUse = slices.ContainsFunc(p.Transports, func(transport *plan.Transport) bool { return readByPlugin(o.Name, transport.Plugin) })
	if outcome == nil {
		return o
	}
	if o.RegisteredAt = outcome.Registered; !o.Outranked {
		o.TypeChanges = outcome.TypeChanges
	}
	isCopy := func(feature proposal.Remark) bool { return feature.Kind == "copies-secret" }
	if outcome.CopiesSecret != nil && o.Templated && !slices.ContainsFunc(o.TemplateFeatures, isCopy) {
		o.TemplateFeatures = append(slices.Clip(o.TemplateFeatures), *outcome.CopiesSecret)
	}
	return o
}

// KnownNames returns every name that the run was seen to define or refer to, sorted.
func KnownNames(p *plan.Plan) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(p.References.Names(), p.InventoryNames))))
}
