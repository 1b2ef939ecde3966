package evidence

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// RunOf sums up what a plan's command would do.
func RunOf(p *plan.Plan) Run {
	resolver, hosts := p.Resolver, p.Hosts()
	command := resolver.Command
	run := Run{
		Inventories: secret.RedactEach(p.Inventory.Sources()), Limit: secret.Redact(command.Value("--limit")),
		Tags: secret.RedactEach(resolver.RunTags()), SkipTags: secret.RedactEach(resolver.SkipTags()),
		CheckMode: command.Has("--check"), Hosts: hosts.Len(), IgnoredConfig: resolver.Settings().Ignored,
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
	run.Groups = groupsOf(p.Inventory, slices.AppendSeq(slices.Clone(hosts.IDs()), maps.Keys(p.Delegates)))
	for _, play := range p.Plays {
		run.Groups = append(run.Groups, namedGroups(play, command.Value("--limit"))...)
	}
	run.Groups = sortedSet(run.Groups)
	return run
}

// RunsOf sums up the playbooks, inventories, hosts and groups of several plans.
func RunsOf(plans []*plan.Plan) (all Run) {
	hosts := map[string]bool{}
	union := func(a, b []string) []string { return sortedSet(append(a, b...)) }
	for _, p := range plans {
		run := RunOf(p)
		all.Playbooks, all.Inventories, all.Groups = union(all.Playbooks, run.Playbooks), union(all.Inventories, run.Inventories), union(all.Groups, run.Groups)
		for _, name := range p.Inventory.Names(p.Hosts()) {
			hosts[name] = true
		}
	}
	all.Hosts = len(hosts)
	return all
}

func groupsOf(hosts *inventory.Inventory, ids []inventory.HostID) []string {
	groups, seen := map[string]bool{}, map[**inventory.Group]bool{}
	for _, host := range ids {
		// Hosts that are in the same groups share their list.
		if own := hosts.GroupsOf(host); len(own) > 0 && !seen[&own[0]] {
			seen[&own[0]] = true
			for _, group := range own {
				groups[group.Name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(groups))
}

// namedGroups are the groups that a play or the limit names, with those above them, where a dynamic inventory may give them hosts.
func namedGroups(play *plan.Play, limit string) (groups []string) {
	if standIn, dynamic := play.Inventory.StandIn(); !dynamic || !play.Selected.Has(standIn) {
		return nil
	}
	terms := inventory.Terms(limit)
	for _, pattern := range vars.Patterns(play.Pattern.Value) {
		if pattern.Known() && !pattern.Marks.Secret() {
			terms = append(terms, inventory.Terms(pattern.Str())...)
		}
	}
	const madeUp = "(a host of the group)"
	for _, term := range terms {
		name, _, _ := strings.Cut(strings.TrimPrefix(term, "&"), "[")
		if _, isHost := play.Inventory.Find(name); !isHost && name != "" && !strings.ContainsAny(name, "!~*?@") {
			joined := play.Inventory.With([]inventory.Addition{{Host: madeUp, Groups: []string{name}}})
			host, _ := joined.Find(madeUp)
			groups = append(groups, secret.RedactEach(groupsOf(joined, []inventory.HostID{host}))...)
		}
	}
	return groups
}

// PlaysOf describes a plan's plays. withNames adds the names of their hosts, which grow with the fleet.
func PlaysOf(p *plan.Plan, withNames bool) (plays []Play) {
	type selection struct {
		*inventory.Inventory
		*inventory.HostSet
	}
	groupsBySet := map[selection][]string{}
	for _, play := range p.Plays {
		selected := selection{play.Inventory, play.Selected}
		if groupsBySet[selected] == nil {
			groupsBySet[selected] = groupsOf(play.Inventory, play.Selected.IDs())
		}
		described := Play{Place: source.PlaceOf(play.Play.Pos), Name: PlayName(play.Play), Hosts: play.Selected.Len()}
		groups := slices.Concat(groupsBySet[selected], namedGroups(play, p.Resolver.Command.Value("--limit")))
		described.Groups = sortedSet(groups)
		if play.Serial != nil {
			for _, size := range playbook.AsList(play.Serial.Value) {
				described.Serial = append(described.Serial, strings.Trim(size.Rewrite(hideUnknown).String(), `"`))
			}
		}
		if withNames {
			described.HostNames = play.Inventory.Names(play.Selected)
		}
		plays = append(plays, described)
	}
	return plays
}

// PlayName is a play's name, or else its hosts as they are written.
func PlayName(play *playbook.Play) string {
	if play.Pos.File != nil && play.Pos.File.Decrypted {
		return value.Hidden
	}
	return secret.Redact(cmp.Or(play.Name, play.Hosts.Str()))
}

// Enrich returns what a proposal shows of an override, with what the plan adds. outcome is nil for one that the plan was not given.
func Enrich(o Override, outcome *Outcome, p *plan.Plan) Override {
	o.Read = p.References.IsRead(o.Name)
	o.PluginInUse = slices.ContainsFunc(p.Transports, func(transport *plan.Transport) bool { return readByPlugin(o.Name, transport.Plugin) })
	if outcome == nil {
		return o
	}
	if o.RegisteredAt = outcome.Registered; !o.Outranked {
		o.TypeChanges, o.RepoDefinition = slices.Concat(o.TypeChanges, outcome.TypeChanges), o.Templated && outcome.isRepoDefinition(p)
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
