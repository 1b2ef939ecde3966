package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Skipped is protective work that skipped tags leave out. Its Place and Subject are those of the first such task.
type Skipped struct {
	source.Place
	// Option is "skip-tags", or "tags" where a field's tags leave the work out.
	Option string `json:"option"`
	// Source is "box" for the tags of a field, and "command" for those of the command and its environment.
	Source  string   `json:"source"`
	Tags    []string `json:"tags"`
	Subject string   `json:"subject"`
	Hosts   int      `json:"hosts"`
	Places  int      `json:"places"`
	Files   []string `json:"files"`
	// Unknown is the value.Cause where the run cannot be planned without the tags, so that nothing shows what they leave out.
	// Subject then says why.
	Unknown string `json:"unknown"`
}

// SkippedTags returns the tags that a field skips beyond the command's own, and those.
func SkippedTags(p *plan.Plan) (byField, byCommand []string) {
	field := p.Resolver.Command.Field("skip-tags").Items
	given := p.Resolver.Command.Given("--skip-tags")
	if len(field) > 0 {
		given = given[:len(given)-1]
	}
	for _, option := range given {
		byCommand = append(byCommand, vars.SplitTags(option.Value)...)
	}
	return slices.DeleteFunc(slices.Clone(field), func(tag string) bool { return slices.Contains(byCommand, tag) }), byCommand
}

// Unreached returns a Focus on the calls of protective work that no host of a plan comes to.
func (p Protective) Unreached(skipping *plan.Plan) plan.Focus {
	reached := skipping.Calls()
	return plan.Focus{Tasks: func(site vars.Site) bool { return !reached[plan.CallAt(site)] && p.mayBeWork(site) }}
}

// Unguarded is Unreached with the checks that the repo tags always, and so means for every run.
// Those of a role that is skipped as a whole guard nothing, unless always is the tag that skips them.
func (p Protective) Unguarded(skipping *plan.Plan, tags []string) plan.Focus {
	reached, roles := map[*playbook.Task]bool{}, map[string]bool{}
	for _, step := range skipping.Steps {
		if reached[step.Task] = true; step.Frame.Role != nil {
			roles[step.Frame.Role.Dir] = true
		}
	}
	skipped := vars.TagSelection{Skip: tags}
	isGuard := func(site vars.Site) bool {
		return site.Task != nil && (site.Task.Module == "assert" || site.Task.Module == "fail") && slices.Contains(site.Tags, "always") &&
			!skipped.Selects(site.Tags) && (site.Frame.Role == nil || roles[site.Frame.Role.Dir] || slices.Contains(tags, "always"))
	}
	unreached := p.Unreached(skipping)
	return plan.Focus{Tasks: func(site vars.Site) bool { return unreached.Tasks(site) || !reached[site.Task] && isGuard(site) }}
}

// Settling is a Focus that settles the conditions of protective work, which may hang on a task that tags leave out.
func (p Protective) Settling() plan.Focus {
	return plan.Focus{Tasks: p.mayBeWork}
}

// Undone returns a Focus on the protective work that picking tags must not leave out: what the run comes to and no longer does,
// and what would turn on again a protection that it turns off. settled is the same run, with the Focus of Settling.
// It is false if there can be no such work.
func (p Protective) Undone(run, settled *plan.Plan) (plan.Focus, bool) {
	visited, turnsOff := run.Calls(), map[string]bool{}
	for step := range settled.Described() {
		if step.Task != nil && weakens(step) {
			turnsOff[switchedBy(step.Task)] = true
		}
	}
	unreached := p.Unreached(settled)
	atStake := len(turnsOff) > 0 || slices.ContainsFunc(run.Steps, func(step *plan.Step) bool { return unreached.Tasks(step.Site) })
	return plan.Focus{Tasks: func(site vars.Site) bool {
		return unreached.Tasks(site) && (visited[plan.CallAt(site)] || turnsOff[switchedBy(site.Task)])
	}}, atStake
}

// switchedBy names what a task can turn on and off: its service, or else its module.
func switchedBy(task *playbook.Task) string {
	if name := task.Arg("name"); name != nil && takesSoftware(task.Plugin()) {
		return strings.TrimSuffix(name.Text, ".service")
	}
	return task.Plugin().Name
}

// Skipped finds the work that a plan with such a Focus has, now that the tags of found leave nothing out.
// stopped is why that plan ends early, if it does. skipping is the one that the Focus was made from.
func (p Protective) Skipped(skipping, unskipped *plan.Plan, stopped error, focus plan.Focus, found Skipped) []Skipped {
	found.Tags = secret.RedactEach(found.Tags)
	var hosts []*inventory.HostSet
	seen := map[*playbook.Task]bool{}
	unskipped = cmp.Or(unskipped, &plan.Plan{})
	rerouted := skipping.Rerouted(unskipped)
	for _, step := range unskipped.Steps {
		if step.Depth == plan.Passed || step.Doubted() || step.Frame.InHandler || !focus.Tasks(step.Site) || weakens(step) || grantsSudo(step.Task) {
			continue
		}
		work, without := p.WorkOf(step), step.Hosts().Without(rerouted[step.Task])
		if work == "" && !step.Plugin().Is(catalogue.Bookkeeping) || without == nil && rerouted[step.Task] != nil {
			continue
		}
		if hosts = append(hosts, without); len(seen) == 0 {
			found.Place, found.Subject = source.PlaceOf(step.Task.Pos), cmp.Or(work, quoteTask(step.Task))
		}
		seen[step.Task], found.Files = true, append(found.Files, step.Task.Pos.FileName())
	}
	switch {
	case len(seen) > 0:
		found.Hosts, found.Places, found.Files = inventory.Union(hosts...).Len(), len(seen), sortedSet(found.Files)
	case stopped == nil:
		return nil
	case source.IsLimit(stopped):
		found.Unknown, found.Subject = value.Cap.String(), stopped.Error()
	default:
		found.Unknown, found.Subject = value.Fails.String(), stopped.Error()
	}
	return []Skipped{found}
}
