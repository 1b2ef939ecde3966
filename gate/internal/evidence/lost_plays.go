package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// A host that the run no longer selects has lost nothing, and nor has one that a typed pattern leaves out, as --limit would.
// Any other can lose a whole play: by a group that it no longer joins, by a switch or an exception in the pattern, or with the playbook.

// noteAudiences finds the hosts that could lose the work of each play.
func (w *withholding) noteAudiences() {
	var regrouped []*inventory.HostSet
	for _, made := range w.decisions {
		if isGroupBy(made.Task) {
			regrouped = append(regrouped, made.Hosts())
		}
	}
	// The choice of a playbook is made for no host, and so for all.
	picksPlaybook := slices.ContainsFunc(w.byTask[nil], func(made vars.Decision) bool { return made.Guard.Reading.Name == "import_playbook" })
	if w.inRun = w.plan.Hosts(); w.isDigested && !picksPlaybook {
		w.inRun = inventory.Union(regrouped...)
	}
	for _, play := range w.plan.Plays {
		isTargeted := len(overridesIn(play.Pattern.Value)) > 0 && len(switchingOff(play)) == 0
		if w.isDigested {
			isTargeted = play.Selected != nil
		}
		if isTargeted {
			lazy.Put(&w.targeted, play.Play, inventory.Union(append(regrouped, w.targeted[play.Play], play.Selected)...))
		}
	}
}

func (w *withholding) audienceOf(play *playbook.Play) *inventory.HostSet {
	if hosts, isTargeted := w.targeted[play]; isTargeted {
		return hosts
	}
	return w.inRun
}

// switchingOff has the overrides that follow the repo's own ! in the pattern of a play, and the switches that leave it with no host.
func switchingOff(play *plan.Play) (marks value.Marks) {
	for _, pattern := range vars.Patterns(play.Pattern.Value) {
		excepts := false
		for _, part := range pattern.TextParts() {
			if excepts {
				marks = marks.Union(part.Marks.From(value.FromOverride).As(value.Choice))
			}
			if len(part.Marks.Overrides()) == 0 {
				term := part.Text[strings.LastIndexAny(part.Text, ":,")+1:]
				excepts = strings.HasPrefix(strings.TrimSpace(term), "!") || excepts && term == part.Text
			}
		}
	}
	if play.Selected != nil {
		return marks
	}
	return marks.Union(overridesIn(play.Pattern.Value).Where(func(mark value.Mark) bool { return isChoice(mark) && isScalarSwitch(mark) }))
}

// playsSwitchedOff has a decision for each such play.
func playsSwitchedOff(p *plan.Plan) (all []vars.Decision) {
	for _, play := range p.Plays {
		if switches := switchingOff(play); len(switches) > 0 {
			all = append(all, vars.Decision{Site: play.Site, Guard: &vars.Guard{Kind: vars.Grouping, Reading: play.Pattern, Marks: switches}})
		}
	}
	return all
}

// mayRegroup is true of a decision that may change the groups of a host. A file that is no longer included may hold any task.
func mayRegroup(made vars.Decision) bool {
	task := made.Task
	return task != nil && (task.Plugin().Is(catalogue.Steers) && task.Module != "set_fact" && task.Module != "include_vars" || isFailure(made))
}

// mayLosePlay is true of another plan's site whose hosts can be set against this plan's only once that plan is made.
func (w *withholding) mayLosePlay(site vars.Site) bool {
	_, isDynamic := w.plan.Resolver.Given.StandIn()
	return w.mayRegroup && (isDynamic || w.hasAddedHost(site.Hosts()))
}

func (w *withholding) hasAddedHost(hosts *inventory.HostSet) bool {
	return hosts != nil && int(hosts.IDs()[hosts.Len()-1]) >= w.plan.Resolver.Given.Size()
}

// sameHosts finds hosts of another plan in this one. Those that tasks add have other IDs there.
func (w *withholding) sameHosts(other *plan.Plan, hosts *inventory.HostSet) *inventory.HostSet {
	if !w.hasAddedHost(hosts) {
		return hosts
	}
	var ids []inventory.HostID
	for _, id := range hosts.IDs() {
		if int(id) < w.plan.Resolver.Given.Size() {
			ids = append(ids, id)
		} else if own, found := w.plan.Inventory.Find(other.Inventory.Name(id)); found {
			ids = append(ids, own)
		}
	}
	return inventory.NewHostSet(ids...)
}

// playsLostByStandIn is for the host that stands in for a dynamic inventory, which every play selects.
// It has lost a play if only the run without overrides puts it in a group which that play names.
func (w *withholding) playsLostByStandIn(without *plan.Plan) (lost map[*playbook.Play]*inventory.HostSet) {
	standIn, isDynamic := w.plan.Resolver.Given.StandIn()
	if !isDynamic || !w.mayRegroup {
		return nil
	}
	left := groupsLeft(standIn, without.Steps, w.plan.Unfailed())
	for _, play := range without.Plays {
		if slices.ContainsFunc(groupsNamedBy(play), func(group string) bool { return left[group] }) {
			lazy.Put(&lost, play.Play, inventory.NewHostSet(standIn))
		}
	}
	return lost
}

// groupsLeft are those that a host joins by the steps before, and not by those after. One after that is not described is as it was.
func groupsLeft(host inventory.HostID, before, after []*plan.Step) map[string]bool {
	left, byTask := map[string]bool{}, map[*playbook.Task][]string{}
	for side, steps := range [][]*plan.Step{before, after} {
		for _, step := range steps {
			if !isGroupBy(step.Task) || step.Doubted() || !step.Hosts().Has(host) {
				continue
			}
			groups := byTask[step.Task]
			if step.Depth == plan.Described {
				groups = spellings(step.Arg("key"))
			}
			for _, group := range groups {
				left[group] = side == 0
			}
			if side == 0 {
				byTask[step.Task] = append(byTask[step.Task], groups...)
			}
		}
	}
	return left
}

func isGroupBy(task *playbook.Task) bool { return task != nil && task.Module == "group_by" }

func addsHost(task *playbook.Task) bool { return task != nil && task.Module == "add_host" }

// groupsNamedBy are those that a play's pattern selects from, with all below them.
func groupsNamedBy(play *plan.Play) (groups []string) {
	for _, pattern := range vars.Patterns(play.Pattern.Value) {
		for _, term := range inventory.Terms(pattern.Text) {
			if name, _ := inventory.GroupTerm(term); term[0] != '!' && name != "all" && name != "*" {
				groups = append(groups, play.Inventory.GroupsUnder(name)...)
			}
		}
	}
	return groups
}
