package gate

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// RunPlan is every step that a run may take. It says what Ansible would ask of each host, and cannot know what the host already has.
type RunPlan struct {
	HostSets [][]string `json:"host_sets"`
	// Steps are in the order of the run.
	Steps []PlannedStep `json:"steps"`
	// Unresolved has the parts of the run that could not be read.
	Unresolved []Step `json:"unresolved"`
}

// PlannedStep is a task for one loop item, on the hosts where it comes out the same.
type PlannedStep struct {
	Task
	// HostSet is an index into the plan's HostSets.
	HostSet int `json:"host_set"`
	// Sure is false where only a run can tell whether the step is taken, failures aside.
	Sure bool `json:"sure"`
	Work
	// Doubts says why a run may give the step other values than those shown, beside what the plan lists as unresolved.
	Doubts []string `json:"doubts,omitempty"`
	// Overrides names the extra vars whose text is in it.
	Overrides []string `json:"overrides,omitempty"`
}

// Plan works out every step of a command. It gives no verdict.
func Plan(_ context.Context, options Options) (*RunPlan, error) {
	p, err := exactPlan(options)
	if err != nil {
		return nil, err
	}
	sets := &hostSets{sets: [][]string{}}
	made := &RunPlan{Steps: []PlannedStep{}, Unresolved: append([]Step{}, unresolved(p)...)}
	for visit := range p.Visits() {
		for _, alike := range mergeClasses(visit) {
			alike.step.HostSet = sets.index(p.Inventory.Names(inventory.Union(alike.hosts...)))
			made.Steps = append(made.Steps, alike.step)
		}
	}
	made.HostSets = sets.sets
	return made, nil
}

func exactPlan(options Options) (*plan.Plan, error) {
	options.progress("Reading the command")
	r, err := read(options)
	if err != nil {
		return nil, err
	}
	if len(r.proposal.Command.Playbooks) == 0 {
		return nil, errNoPlaybook
	}
	resolver, err := r.shownResolver(options)
	if err != nil {
		return nil, err
	}
	if resolver.Release == nil {
		resolver.Release, _ = release.Both()
	}
	options.progress("Planning the run")
	_, plans, err := planReadings(resolver, r.proposal, false, plan.Focus{Everything: true, Overrides: true, Exact: true})
	if err != nil {
		return nil, err
	}
	return plans[0], nil
}

// sharedStep is a step that some classes of hosts have alike, as the same turn of their loops.
type sharedStep struct {
	step  PlannedStep
	turn  int
	hosts []*inventory.HostSet
}

func mergeClasses(visit []*plan.Step) (merged []*sharedStep) {
	byText := map[string]*sharedStep{}
	for _, step := range visit {
		planned := PlannedStep{Task: taskOf(step), Sure: step.Sure(), Work: workOf(step, nil), Doubts: doubtsOf(step), Overrides: step.Marks().Overrides().Names()}
		turn := step.Turn
		// Encoding cannot fail: the raw parts come from the same encoder.
		text, _ := json.Marshal([]any{turn, planned})
		if byText[string(text)] == nil {
			byText[string(text)] = &sharedStep{step: planned, turn: turn}
			merged = append(merged, byText[string(text)])
		}
		byText[string(text)].hosts = append(byText[string(text)].hosts, step.Hosts())
	}
	slices.SortStableFunc(merged, func(a, b *sharedStep) int { return cmp.Compare(a.turn, b.turn) })
	return merged
}

func doubtsOf(step *plan.Step) (doubts []string) {
	for _, reading := range step.Readings() {
		reason := reading.Doubt
		if !slices.Contains([]value.Cause{value.Batch, value.Outcome, value.Fact, value.RunTimeName}, reason.Cause) {
			reason = value.Reason{}
		}
		if reason.Cause == 0 && (reading.Value.HoldsSet() || reading.Value.HangsOnSetOrder()) {
			reason = value.SetOrder
		}
		if reason.Cause != 0 && reading.Value.Kind != value.Unknown && !slices.Contains(doubts, reason.Words) {
			doubts = append(doubts, reason.Words)
		}
	}
	return doubts
}

// openConditions has each decision on the way to a step that only a run can make, as the repo writes it.
func openConditions(step *plan.Step) []string { return conditionTexts(step.OpenGuards()) }

func conditionTexts(guards []*vars.Guard) (open []string) {
	for _, guard := range guards {
		text, written := guard.Reading.Name, guard.Reading.Written
		if written != nil && written.Kind == value.String {
			text = strings.TrimPrefix(text+": ", catalogue.FreeFormParameter+": ") + strings.Join(strings.Fields(outlinedText(written)), " ")
		}
		if !slices.Contains(open, text) {
			open = append(open, text)
		}
	}
	return open
}
