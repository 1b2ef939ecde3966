package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/facts"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// UngatheredFact is a fact that a task reads, and that the run has not gathered for that host. Its Place is where it is read.
type UngatheredFact struct {
	source.Place
	Name string `json:"name"`
	// Why is "gather_subset", "filter", "smart", "tags", "limit", "other-host", "not-gathered", "not-injected" or "cache".
	Why string `json:"why"`
	// Cause is the gathering that leaves it out, or else the play that reads it.
	Cause source.Place `json:"cause"`
	// Subset is a gather_subset that would give it.
	Subset string `json:"subset"`
	// Expected says that the repo allows for its absence, with a default or a test.
	Expected bool `json:"expected"`
	// GoesStale says that what is read of it differs from one run to the next.
	GoesStale bool `json:"goes_stale"`
	// Decides names the protective work that it is in a condition of, if any.
	Decides string `json:"decides"`
}

// UngatheredOf has the first read of each fact, for each cause.
func UngatheredOf(p *plan.Plan, protective Protective) (all []UngatheredFact) {
	for _, read := range p.Ungathered {
		if read.OnStandby() || read.Doubted() || leadsToGathering(p, read.Task) {
			continue
		}
		found := UngatheredFact{
			Place: source.PlaceOf(read.Reading.Pos), Name: read.Fact, Why: read.Why, Cause: source.PlaceOf(read.Play.Pos),
			Subset: facts.SubsetOf(read.Fact), Expected: isExpected(read), Decides: decidedWork(p, read, protective),
		}
		if read.Cause != nil {
			found.Cause = source.PlaceOf(read.Cause.Pos)
		}
		if written := read.Reading.Written; written != nil {
			found.GoesStale = facts.GoesStale(read.Fact, jinja.Identifiers(written.Text))
		}
		all = AddUngathered(all, found)
	}
	return all
}

// AddUngathered adds a read, unless an earlier one says the same.
func AddUngathered(all []UngatheredFact, found UngatheredFact) []UngatheredFact {
	if slices.ContainsFunc(all, func(known UngatheredFact) bool {
		return known.Name == found.Name && known.Why == found.Why && (known.Cause == found.Cause || known.Place == found.Place) &&
			known.Expected == found.Expected && known.GoesStale == found.GoesStale && (known.Decides == "") == (found.Decides == "")
	}) {
		return all
	}
	return append(all, found)
}

// leadsToGathering is true of a task that looks at the facts to see whether they are still to be gathered.
func leadsToGathering(p *plan.Plan, task *playbook.Task) bool {
	return task.Plugin().Is(catalogue.GathersFacts) || slices.ContainsFunc(p.Steps, func(step *plan.Step) bool {
		return step.Plugin().Is(catalogue.GathersFacts) && slices.Contains(step.Enclosing(), task)
	})
}

func hangsOnFact(guards []*vars.Guard, fact string) bool {
	return slices.ContainsFunc(guards, func(guard *vars.Guard) bool { return slices.Contains(guard.Marks.From(value.FromFact).Names(), fact) })
}

func isExpected(read vars.UngatheredRead) bool {
	return hangsOnFact(read.Guards, read.Fact) || allowsAbsence(read.Reading, read.Fact)
}

// allowsAbsence is true of a template that reads a fact with a default or a test.
func allowsAbsence(reading *vars.Reading, fact string) bool {
	template := reading.Template
	if template == nil {
		return false
	}
	words := jinja.Identifiers(reading.Written.Text)
	return slices.ContainsFunc(template.References(), func(use jinja.Reference) bool {
		if use.Name == fact {
			return use.AllowsAbsence()
		}
		// Through a table, a default may stand anywhere after it.
		return (use.Name == "ansible_facts" || use.Name == "hostvars") &&
			(use.AllowsAbsence() || slices.ContainsFunc([]string{"default", "d", "get", "defined", "undefined"}, func(word string) bool { return slices.Contains(words, word) }))
	})
}

func decidedWork(p *plan.Plan, read vars.UngatheredRead, protective Protective) string {
	for _, step := range p.Steps {
		if step.Order < read.Order || step.Play != read.Play {
			continue
		}
		if hangsOnFact(step.Guards, read.Fact) {
			if work := protective.Work(step.Site); work != "" {
				return secret.Redact(work)
			}
		}
	}
	return ""
}

// FilteredGathering is a task that gathers every fact, and keeps only what a filter matches.
type FilteredGathering struct {
	source.Place
	// Subsets would give all that it keeps.
	Subsets []string `json:"subsets"`
}

// FilteredGatheringsOf has those for which the gate knows quicker subsets.
func FilteredGatheringsOf(p *plan.Plan) (all []FilteredGathering) {
	for _, g := range p.Gatherings {
		if enough := g.Enough(); len(g.Subsets) == 0 && len(enough) > 0 {
			all = append(all, FilteredGathering{source.PlaceOf(g.Pos), enough})
		}
	}
	return all
}
