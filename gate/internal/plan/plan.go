// Package plan is what a walk yields: each task that may run, for each class of hosts and loop item, with where its text came from.
// A plan is data. It is never changed, and nothing can be evaluated from it. Its steps may be read on several cores at once.
package plan

import (
	"cmp"
	"iter"
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// Plan says what Ansible would ask of each host. It cannot know what the host already has.
// Beyond its plays and steps, it holds what its Focus asked for.
type Plan struct {
	vars.Record
	// Resolver has the repo and the command that the plan is of.
	Resolver *vars.Resolver
	vars.Options
	// Inventory has what add_host and group_by have added.
	Inventory  *inventory.Inventory
	References *references.Graph

	// Plays and Steps are in the order of the run.
	Plays []*Play
	Steps []*Step

	// OutOfReach has a Passed step for each task that no override reaches, and that was evaluated for some other end alone.
	OutOfReach []*Step
	// Delegates are the hosts of the inventory that some task may be delegated to. They go with Focus.Overrides.
	Delegates map[inventory.HostID]bool

	Connections  []*Connection
	Transports   []*Transport
	Outranked    []*Outranked
	Replacements []*Replacement
	Derivations  []*Derivation
	Explained    []*Explained
	Rankings     []*Ranking
	// Winners has a variable, untemplated, wherever a new definition of it wins.
	Winners []*vars.Reading
	// Definitions are those of plays, roles and tasks, which is all but the inventory's share.
	Definitions []value.Definition
	// InventoryVars has that share, as each folder of playbooks sees it.
	InventoryVars []*inventory.Vars

	// RoleArguments go with Focus.Failures. HasArgumentSpecs says whether a plan with that Focus may have any.
	RoleArguments    []*RoleArgument
	HasArgumentSpecs bool

	// Sent has the paths of the files and folders that tasks send as they are, and of the plugins.
	Sent map[string]bool
	// SentFiles has those that a task puts somewhere, and the templates.
	SentFiles []SentFile
	// PluginFolders hold code that the run loads, and that the gate never reads.
	PluginFolders []string
	// InventoryNames are the variables that the inventory defines.
	InventoryNames []string
	// TaskNames has every task that was loaded, whether or not any host reaches it.
	TaskNames []string
	// Tags has those of every task that was loaded.
	Tags map[string]bool
	// UnmatchedPatterns are the hosts keywords that selected no host at some point of the run, sorted.
	UnmatchedPatterns []string
}

// Play is one play, whether or not it has any host.
type Play struct {
	vars.Site
	// Pattern is the hosts keyword, and Selected the hosts that it and --limit leave.
	Pattern  *vars.Reading
	Selected *inventory.HostSet
	// Serial is nil if the play has none.
	Serial *vars.Reading
	// Inventory is as the play finds it.
	Inventory *inventory.Inventory
	// ControlNodes are the selected hosts that are the control node. They are worked out only where an override is in Pattern.
	ControlNodes *inventory.HostSet
	// Starts has the play's own keywords, and the arguments of its fact gathering, for each class. They have no Task.
	Starts []*Step
}

// Hosts are those that some play selects.
func (p *Plan) Hosts() *inventory.HostSet {
	sets := make([]*inventory.HostSet, len(p.Plays))
	for i, play := range p.Plays {
		sets[i] = play.Selected
	}
	return inventory.Union(sets...)
}

// CallbackFolder is the first of PluginFolders that holds callback plugins, or "".
func (p *Plan) CallbackFolder() string {
	configured := p.Resolver.Settings().CallbackFolders()
	for _, folder := range p.PluginFolders {
		if filepath.Base(folder) == "callback_plugins" || slices.Contains(configured, folder) {
			return folder
		}
	}
	return ""
}

// AllDefinitions yields Definitions, and those of InventoryVars.
func (p *Plan) AllDefinitions() iter.Seq[value.Definition] {
	return func(yield func(value.Definition) bool) {
		for _, seen := range p.InventoryVars {
			for definition := range seen.Definitions() {
				if !yield(*definition) {
					return
				}
			}
		}
		slices.Values(p.Definitions)(yield)
	}
}

// Described yields the starts of plays and the steps that have their arguments.
func (p *Plan) Described() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		steps := p.Steps
		for i, play := range p.Plays {
			own := len(steps)
			if i+1 < len(p.Plays) {
				own, _ = slices.BinarySearchFunc(steps, p.Plays[i+1].Order, func(step *Step, order int) int { return cmp.Compare(step.Order, order) })
			}
			for _, step := range slices.Concat(play.Starts, steps[:own]) {
				if step.Depth == Described && !yield(step) {
					return
				}
			}
			steps = steps[own:]
		}
	}
}

// Visits yields the steps of each task in turn, as the run comes to it: all its classes and loop items together.
func (p *Plan) Visits() iter.Seq[[]*Step] {
	return func(yield func([]*Step) bool) {
		for steps := p.Steps; len(steps) > 0; {
			end := 1
			for end < len(steps) && steps[end].Order == steps[0].Order {
				end++
			}
			if !yield(steps[:end]) {
				return
			}
			steps = steps[end:]
		}
	}
}

// SentFile is a file or folder of the repo that a task puts on a host. Dest is as it is written.
type SentFile struct {
	Source, Dest         string
	IsTemplate, IsFolder bool
}
