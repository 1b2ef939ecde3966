package gate

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/spelling"
)

// policyInput gathers the facts of the proposal, the trace and the config.
func (c *check) policyInput(options Options) (*facts.Input, error) {
	input := newInput("check", options)
	input.Run, input.Flows, input.Gaps = c.runFacts(), c.flows(), c.Run.Gaps
	revealed := make([][]facts.Evidence, len(c.proposal.Overrides))
	for i, override := range c.proposal.Overrides {
		revealed[i] = c.reveal(override)
	}
	input.Overrides, input.Options, input.Files = c.proposal.Facts()
	values := make([]*value.Value, len(input.Overrides))
	var known []string
	for i, override := range c.proposal.Overrides {
		fact := &input.Overrides[i]
		outcome, trace := c.outcome(override)
		values[i] = override.Value
		fact.Secrets = append(fact.Secrets, revealed[i]...)
		fact.RegisteredAt, fact.Read = outcome.Registered, trace.Run.IsRead(override.Name)
		fact.PluginInUse = flow.ReadByPlugin(override.Name, trace.Plugins)
		if !override.Outranked {
			fact.TypeChanges = outcome.TypeChanges
		}
		isCopy := func(feature facts.Evidence) bool { return feature.Kind == "copies-secret" }
		if outcome.CopiesSecret != nil && fact.Templated && !slices.ContainsFunc(fact.TemplateFeatures, isCopy) {
			fact.TemplateFeatures = append(fact.TemplateFeatures, *outcome.CopiesSecret)
		}
		if !fact.Read && !override.Stray {
			if known == nil {
				known = c.Run.KnownNames()
			}
			fact.Nearest = spelling.Nearest(override.Name, known)
		}
	}
	return input, c.config.Annotate(input, values)
}

// reveal returns why the repo shows parts of an override to be secret. It hides the same parts of one
// that a later -e replaces, which the trace never saw.
func (c *check) reveal(override *proposal.Override) []facts.Evidence {
	outcome, _ := c.outcome(override)
	var evidence []facts.Evidence
	for _, revealed := range outcome.Revealed {
		for _, origin := range override.Origins {
			if origin == revealed.Origin && revealed.InClear ||
				!origin.Secret && origin.Scalar != nil && origin.Path == revealed.Origin.Path && secret.CouldBe(origin.Scalar) {
				origin.Secret = true
				evidence = append(evidence, revealed.Evidence)
			}
		}
	}
	return evidence
}

func (c *check) runFacts() facts.Run {
	command, hosts := c.proposal.Command, c.Run.Hosts()
	run := facts.Run{
		Inventories: redacted(hosts.Sources()), Limit: secret.Redact(command.Value("--limit")),
		Tags: redacted(c.Run.RunTags()), SkipTags: redacted(c.Run.SkipTags()),
		CheckMode: command.Has("--check"), Hosts: c.Hosts.Len(), RemoteHostsOnDefaultConnection: c.RemoteOnDefault.Len(),
	}
	for _, playbook := range command.Playbooks {
		run.Playbooks = append(run.Playbooks, c.workspace.File(playbook).Name)
	}
	groups := map[*inventory.Group]bool{}
	for _, host := range c.Hosts.IDs() {
		for _, group := range hosts.GroupsOf(host) {
			if !groups[group] {
				groups[group] = true
				run.Groups = append(run.Groups, group.Name)
			}
		}
	}
	slices.Sort(run.Groups)
	return run
}
