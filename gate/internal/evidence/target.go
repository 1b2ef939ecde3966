package evidence

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// targets judges what overrides do to a play's hosts keyword.
func (t *Trace) targets(play *plan.Play) {
	reading := play.Pattern
	marks := overridesIn(reading.Value)
	if len(marks) == 0 || play.Selected == nil {
		return
	}
	t.selects(marks, reading)
	// groups[name] and inventory_hostnames give a list, in which the override's own text no longer shows.
	widens := reading.Value.Kind == value.List && slices.ContainsFunc(marks, func(mark value.Mark) bool {
		return mark.Origin.Scalar != nil && slices.ContainsFunc(inventory.Terms(mark.Origin.Scalar.Str()), isBroad)
	})
	var named []*inventory.HostSet
	for _, pattern := range vars.Patterns(reading.Value) {
		terms, onlyNarrows := suppliedTerms(pattern)
		widens = widens || onlyNarrows && len(terms) > 0 || slices.ContainsFunc(terms, func(term string) bool { return isWidenedBy(term, marks) })
		if !pattern.HoldsOverride() && pattern.Known() {
			terms = inventory.Terms(pattern.Str())
		}
		for _, term := range terms {
			if hosts, err := play.Inventory.SelectWithin(term, ""); err == nil && term[0] != '&' && term[0] != '!' {
				named = append(named, hosts)
			}
		}
	}
	like := arrival{sink: Target, subject: "hosts", reading: reading, question: &question{targets: play}}
	if local := play.ControlNodes.Within(inventory.Union(named...)); local != nil && !widens {
		like.effect, like.hosts = AddsControlNode, local
		t.arrive(play.Site, marks, like)
	} else if widens {
		if len(marks.Flowing()) > 0 {
			marks = marks.Flowing()
		}
		like.effect, like.hosts = Widens, play.Selected
		t.arrive(play.Site, marks, like)
	}
}

// suppliedTerms returns the terms that hold an override's text. onlyNarrows says that the override left
// the pattern no plain term, so that Ansible starts from all.
func suppliedTerms(pattern *value.Value) (terms []string, onlyNarrows bool) {
	var actual, neutral strings.Builder
	for _, part := range pattern.TextParts() {
		text, marks := part.Text, part.Marks.Overrides()
		switch {
		case part.Hole && len(marks) > 0:
			text = marks.Supplied()
		case part.Hole:
			text = "unknown"
		}
		if actual.WriteString(text); len(marks) > 0 {
			text = "supplied"
		}
		neutral.WriteString(text)
	}
	all, own := inventory.Terms(actual.String()), inventory.Terms(neutral.String())
	isPlain := func(term string) bool { return term != "" && term[0] != '&' && term[0] != '!' }
	terms = slices.DeleteFunc(slices.Clone(all), func(term string) bool { return term == "" || slices.Contains(own, term) })
	return terms, !slices.ContainsFunc(all, isPlain) && slices.ContainsFunc(own, isPlain)
}

// isWidenedBy is false where the wildcard is the repo's own, and the override only names a part, as in "{{ env }}_*".
func isWidenedBy(term string, marks value.Marks) bool {
	special := "*?[~"
	if strings.Contains(term, "~") {
		special += ".|(^+"
	}
	return isBroad(term) && (slices.Contains([]string{"all", "*"}, strings.TrimLeft(term, "&")) || strings.ContainsAny(marks.Supplied(), special))
}

func isBroad(term string) bool {
	if term == "" || term[0] == '!' {
		return false
	}
	term = strings.TrimPrefix(term, "&")
	name, subscript, _ := strings.Cut(term, "[")
	isSubscript := strings.Trim(subscript, "0123456789:-]") == "" && !strings.Contains(strings.TrimPrefix(subscript, "-"), "-")
	return name == "all" || strings.HasPrefix(term, "~") || strings.ContainsAny(term, "*?") || !isSubscript
}

// addedTargets returns those of hosts that the play's pattern in the other plan does not select.
func (other *otherPlan) addedTargets(play *plan.Play, hosts *inventory.HostSet) *inventory.HostSet {
	standIn, dynamic := play.Inventory.StandIn()
	for _, was := range other.Plays {
		if was.Play != play.Play || was.Doubted() {
			continue
		}
		for _, pattern := range vars.Patterns(was.Pattern.Value) {
			own, err := play.Inventory.SelectWithin(pattern.Str(), "")
			if err != nil || !pattern.Known() {
				continue
			}
			// Which hosts a dynamic inventory gives for two patterns is not known, unless one is all.
			if dynamic && pattern.Str() != "all" && !alike(was.Pattern.Value, play.Pattern.Value) {
				own = own.Without(inventory.NewHostSet(standIn))
			}
			hosts = hosts.Without(own)
		}
	}
	return hosts
}

// machines judges delegate_to and the name in add_host, which need not be in the inventory.
func (t *Trace) machines(step *plan.Step) {
	for _, machine := range step.Machines {
		reading, supplied := machine.Reading, machine.Name.AllMarks().Overrides()
		like := arrival{sink: Target, subject: "add_host", reading: reading, question: ask(step, argument("name"), reading)}
		if reading.Name == "delegate_to" {
			like.subject, like.question.read = reading.Name, keyword("delegate_to")
		}
		switch {
		case machine.IsControlNode:
			// A choice counts only where it is the override's alone, and moves work that was remote.
			if like.effect = AddsControlNode; len(supplied) > 0 {
				t.arrive(step.Site, supplied, like)
			} else if reading.Value.Known() && !step.HostIsControlNode {
				t.arrive(step.Site, overridesIn(machine.Name), like)
			} else if !step.HostIsControlNode {
				t.arrive(step.Site, unsettledIn(reading.Value), like)
			}
		case !machine.Listed && len(supplied) > 0:
			like.effect = AddsUnknownHost
			t.arrive(step.Site, supplied, like)
		default:
			t.selects(overridesIn(reading.Value), reading)
		}
	}
}
