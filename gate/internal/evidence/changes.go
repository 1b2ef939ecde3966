package evidence

import (
	"maps"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
)

// Change is a task that starts, stops or differs, on however many hosts and for however many loop items.
type Change struct {
	source.Place
	Kind   string `json:"kind"`
	Task   string `json:"task"`
	Module string `json:"module"`
	Hosts  int    `json:"hosts"`
	Sure   bool   `json:"sure"`
	// Parameters has the arguments and keywords that differ, and "content" if the file does.
	Parameters []string `json:"parameters"`
	// Protective names the protective work that it is part of.
	Protective string `json:"protective"`
	// Unprotected counts the hosts that stay in the inventory, and for which that work stops, turns something off, or newly hangs on a condition.
	Unprotected int `json:"unprotected"`
	// NewSecrets names the secrets that it hands to a host which had them from no task before. Only a diff has them.
	NewSecrets []string `json:"new_secrets"`
}

// Diff is what a diff finds beyond the changes to tasks.
type Diff struct {
	Ref         string             `json:"ref"`
	Variables   []ChangedVariable  `json:"variables"`
	Memberships []ChangedGroupSize `json:"memberships"`
}

// ChangedVariable is a variable whose value changes on some hosts.
type ChangedVariable struct {
	source.Place
	Name      string `json:"name"`
	NameClass string `json:"name_class"`
	Hosts     int    `json:"hosts"`
}

// ChangedGroupSize counts the hosts that join and leave a group.
type ChangedGroupSize struct {
	Group  string `json:"group"`
	Joins  int    `json:"joins"`
	Leaves int    `json:"leaves"`
}

// Versions are the plans that changes lie between. Before is needed only for NewSecrets.
type Versions struct{ Before, After []*plan.Plan }

// ChangesOf sums changes up for each task.
func ChangesOf(changes []*plan.Change, versions Versions, protective Protective) (all []Change) {
	type key struct {
		source.Place
		kind string
	}
	byTask, order := map[key][]*plan.Change{}, []key{}
	for _, change := range changes {
		k := key{source.PlaceOf(change.Step().Task.Pos), change.Kind()}
		if byTask[k] = append(byTask[k], change); len(byTask[k]) == 1 {
			order = append(order, k)
		}
	}
	all = slices.Grow(all, len(order))
	had := sync.OnceValue(func() map[string]map[string]bool { return hostsBySecret(versions.Before) })
	for _, k := range order {
		step := byTask[k][0].Step()
		one := Change{Place: k.Place, Kind: k.kind, Task: TaskName(step), Module: step.Plugin().Name, Protective: secret.Redact(protective.WorkOf(step))}
		var hosts, unprotected []*plan.Hosts
		for _, change := range byTask[k] {
			if hosts = append(hosts, change.Hosts); one.Protective != "" && losesProtection(change) {
				unprotected = append(unprotected, change.Hosts)
			}
			one.Sure, one.Parameters = one.Sure || change.Sure(), append(one.Parameters, change.Parameters...)
			if versions.Before != nil {
				one.NewSecrets = append(one.NewSecrets, slices.DeleteFunc(secretsOf(change.After), func(name string) bool {
					return !slices.ContainsFunc(change.Hosts.Names, func(host string) bool { return !had()[name][host] })
				})...)
			}
		}
		one.Hosts = len(plan.NamesIn(hosts))
		one.Unprotected = len(slices.DeleteFunc(slices.Clone(plan.NamesIn(unprotected)), versions.hasDropped))
		one.Parameters, one.NewSecrets = sortedSet(one.Parameters), sortedSet(one.NewSecrets)
		all = append(all, one)
	}
	return all
}

func sortedSet(names []string) []string { return slices.Compact(slices.Sorted(slices.Values(names))) }

// TaskName is a step's own name, as it may be shown.
func TaskName(step *plan.Step) string {
	switch {
	case step.Task.Pos.File.Decrypted:
		return value.Hidden
	case step.Unread:
		return "(tasks that cannot be read)"
	}
	return secret.Redact(step.Task.Name)
}

func losesProtection(change *plan.Change) bool {
	before, after := change.Before, change.After
	switch {
	case after == nil:
		return !weakens(before) && !before.Frame.InHandler && !change.OfItem
	case before == nil:
		return weakens(after)
	}
	return weakens(after) && !weakens(before) || before.Sure() && !after.Sure()
}

func (v Versions) hasDropped(host string) bool {
	return !slices.ContainsFunc(v.After, func(p *plan.Plan) bool {
		_, listed := p.Inventory.Find(host)
		return listed
	})
}

// secretsOf names the secrets that a step hands to its hosts.
func secretsOf(step *plan.Step) []string {
	if step == nil || step.OnControlNode || step.Plugin().Is(catalogue.Bookkeeping) {
		return nil
	}
	return secret.RedactEach(step.Marks().Union(value.NewList(step.Copies...).AllMarks()).Secrets().Names())
}

func hostsBySecret(plans []*plan.Plan) map[string]map[string]bool {
	type handed struct {
		name  string
		hosts *inventory.HostSet
	}
	had, seen := map[string]map[string]bool{}, map[handed]bool{}
	for _, p := range plans {
		for _, step := range p.Steps {
			for _, name := range secretsOf(step) {
				if seen[handed{name, step.Hosts()}] {
					continue
				}
				seen[handed{name, step.Hosts()}] = true
				hosts := had[name]
				for _, host := range p.Inventory.Names(step.Hosts()) {
					lazy.Put(&hosts, host, true)
				}
				had[name] = hosts
			}
		}
	}
	return had
}

// DiffOf sums up the variables and groups that differ. The connection settings of ansible.cfg count as variables of every host.
func DiffOf(ref string, variables []*plan.VariableChange, memberships []plan.Membership, versions Versions) Diff {
	diff := Diff{Ref: ref}
	for _, change := range variables {
		if last := len(diff.Variables) - 1; last >= 0 && diff.Variables[last].Name == change.Name {
			diff.Variables[last].Hosts += len(change.Hosts.Names)
			continue
		}
		diff.Variables = append(diff.Variables, ChangedVariable{source.PlaceOf(change.Pos()), change.Name, names.Class(change.Name), len(change.Hosts.Names)})
	}
	was, now := connectionSettings(versions.Before), connectionSettings(versions.After)
	either := maps.Clone(was)
	maps.Copy(either, now)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if len(versions.Before) > 0 && (was[name] == nil || now[name] == nil || was[name].Text != now[name].Text) {
			diff.Variables = append(diff.Variables, ChangedVariable{Place: source.PlaceOf(either[name].Pos), Name: name, NameClass: names.Class(name)})
		}
	}
	for _, group := range memberships {
		diff.Memberships = append(diff.Memberships, ChangedGroupSize{group.Group, len(group.Joins), len(group.Leaves)})
	}
	return diff
}

func connectionSettings(plans []*plan.Plan) map[string]*value.Value {
	settings := map[string]*value.Value{}
	for _, p := range plans {
		for _, entry := range p.Resolver.Settings().Connection.Entries() {
			settings[entry.Key.Text] = entry.Value
		}
	}
	return settings
}
