package gate

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/parallel"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Changes are what the overrides of a command change, or what the work tree changes against a ref.
// They are what Ansible would ask of each host, which may already have it.
type Changes struct {
	HostSets [][]string `json:"host_sets"`
	// Changes are in the order of the run.
	Changes []Change `json:"changes"`
	// ChangedGroups take in the hosts of the changes, and few others.
	ChangedGroups []string `json:"changed_groups"`
	// Kept names the overrides that both runs have, since they pick the hosts, or since the run cannot name its files without them.
	Kept []string `json:"kept,omitempty"`
	// NotCompared has what could not be set against its other version, and so may change too.
	NotCompared []Step `json:"not_compared"`
}

// Change is a task, for one loop item, on the hosts where it changes alike.
type Change struct {
	// Kind is "starts", "stops" or "differs".
	Kind string `json:"kind"`
	Task
	// HostSet is an index into HostSets.
	HostSet int `json:"host_set"`
	// Sure is false where only a run can tell whether the step is taken, failures aside.
	Sure bool `json:"sure"`
	// Before is absent where it starts, and After where it stops.
	Before *Work `json:"before,omitempty"`
	After  *Work `json:"after,omitempty"`
	// Parameters names the arguments and keywords that differ, hidden ones too, and "content" if the file does.
	Parameters []string `json:"parameters,omitempty"`
	// Unknown says that only a run can tell the result, and that what it is made from differs.
	Unknown bool `json:"unknown,omitempty"`
	// Risk is "protection", "secret", "removal", "command", "work" or "message", the gravest first.
	Risk string `json:"risk"`
	// Notifies has the handlers that may follow.
	Notifies []Step `json:"notifies,omitempty"`
}

// Risks has each Change.Risk, the gravest first.
var Risks = []string{"protection", "secret", "removal", "command", "work", "message"}

// publicChanges shows changes. summed is what policies were told of them.
func publicChanges(changes []*plan.Change, summed []evidence.Change, after []*plan.Plan, sets *hostSets) *Changes {
	byPlace := map[source.Place]evidence.Change{}
	for _, one := range summed {
		byPlace[one.Place] = one
	}
	shown := &Changes{NotCompared: []Step{}, Changes: parallel.Map(changes, func(change *plan.Change) Change {
		return publicChange(change, byPlace[source.PlaceOf(change.Step().Task.Pos)])
	})}
	var changed []*plan.Hosts
	for i, change := range changes {
		shown.Changes[i].HostSet = sets.index(change.Hosts.Names)
		changed = append(changed, change.Hosts)
	}
	shown.HostSets, shown.ChangedGroups = sets.sets, coveringGroups(plan.NamesIn(changed), after)
	return shown
}

func publicChange(change *plan.Change, summed evidence.Change) Change {
	step := change.Step()
	shown := Change{Kind: change.Kind(), Task: taskOf(step), Sure: change.Sure(), Unknown: change.Unknown, Risk: riskOf(step, summed)}
	for _, name := range change.Parameters {
		if name == catalogue.FreeFormParameter {
			name = freeFormName(step.Plugin())
		}
		shown.Parameters = append(shown.Parameters, name)
	}
	if change.Before != nil {
		shown.Before = new(workOf(change.Before, nil))
	}
	if change.After == nil {
		return shown
	}
	if shown.After = new(workOf(change.After, change.Before)); shown.Before != nil && (shown.Before.NoLog || shown.After.NoLog) {
		// What one version keeps out of the log is not shown of the other.
		shown.Before, shown.After = unlogged(change.Before), unlogged(change.After)
	} else if change.Unknown {
		shown.Before.Source, shown.After.Source = sourceOf(change.Before), sourceOf(change.After)
	}
	for _, handler := range step.Notifies {
		place := source.PlaceOf(handler.Pos)
		notified := Step{File: place.File, Line: place.Line, Note: cmp.Or(secret.Redact(handler.Name), handler.Module)}
		if !slices.Contains(shown.Notifies, notified) && !handler.Pos.File.Decrypted {
			shown.Notifies = append(shown.Notifies, notified)
		}
	}
	return shown
}

func riskOf(step *plan.Step, summed evidence.Change) string {
	state := step.Arg("state")
	runs := func(arg *vars.Reading) bool { return step.Plugin().Parameter(arg.Name).Meaning.Runs() }
	switch {
	case summed.Protective != "":
		return "protection"
	case len(summed.NewSecrets) > 0:
		return "secret"
	case state != nil && slices.Contains([]string{"absent", "removed", "stopped"}, state.Value.Text):
		return "removal"
	case slices.ContainsFunc(step.Args, runs):
		return "command"
	case step.Plugin().Is(catalogue.Bookkeeping):
		return "message"
	}
	return "work"
}

// coveringGroups prefers the groups that are most made up of changed hosts, and of those the largest.
func coveringGroups(names []string, plans []*plan.Plan) []string {
	changed := make(map[string]bool, len(names))
	for _, name := range names {
		changed[name] = true
	}
	type candidate struct {
		name    string
		changed []string
		share   float64
	}
	var candidates []candidate
	seen := map[*inventory.Inventory]bool{}
	for _, p := range plans {
		hosts := p.Resolver.Given
		if seen[hosts] || len(changed) == 0 {
			continue
		}
		seen[hosts] = true
		for _, group := range hosts.Groups() {
			one := candidate{name: group.Name}
			for _, host := range hosts.Members(group.Name) {
				if changed[hosts.Name(host)] {
					one.changed = append(one.changed, hosts.Name(host))
				}
			}
			if len(one.changed) > 0 && group.Name != "all" && group.Name != "ungrouped" {
				one.share = float64(len(one.changed)) / float64(len(hosts.Members(group.Name)))
				candidates = append(candidates, one)
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.share, a.share), cmp.Compare(len(b.changed), len(a.changed)))
	})
	groups, covered := []string{}, map[string]bool{}
	for _, one := range candidates {
		if slices.ContainsFunc(one.changed, func(host string) bool { return !covered[host] }) && !slices.Contains(groups, one.name) {
			groups = append(groups, one.name)
		}
		for _, host := range one.changed {
			covered[host] = true
		}
	}
	return groups
}
