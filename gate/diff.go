package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// RefDiff is what a diff finds beyond the changes to tasks.
type RefDiff struct {
	Ref string `json:"ref"`
	// Variables has each one whose value, as it is written, changes on some host. Those that decide a connection are filled in.
	Variables   []VariableChange `json:"variables"`
	Memberships []Membership     `json:"memberships"`
}

// VariableChange is a variable on the hosts where it changes alike.
type VariableChange struct {
	Name    string `json:"name"`
	HostSet int    `json:"host_set"`
	// Was and Now are absent where it is undefined.
	Was *Definition `json:"was,omitempty"`
	Now *Definition `json:"now,omitempty"`
	// Why says how one definition came to win over the other, where no line of theirs was simply edited.
	Why string `json:"why,omitempty"`
}

// Membership is the hosts that join and leave one group. Those of the group all come into the inventory, or leave it.
type Membership = plan.Membership

// Diff shows what the work tree changes against a git ref, and judges that. Options.Args may name playbooks and
// inventories, and what they do not name is searched for. An error means that there is no verdict.
func Diff(ctx context.Context, options Options, ref string) (*Result, error) {
	options.progress("Reading the repo")
	r, err := read(options)
	if err != nil {
		return nil, err
	}
	j, err := prepareJudging(ctx, r.workspace, options, "diff")
	if err != nil {
		return nil, err
	}
	return j.diffAll(func(of *release.Release) (*Result, error) { return j.diff(ctx, r, options, of, ref) })
}

func (j *judging) diff(ctx context.Context, r *reading, options Options, of *release.Release, ref string) (*Result, error) {
	options.progress("Planning both versions")
	both, err := planVersions(r, options, of, ref)
	if err != nil {
		return nil, err
	}
	options.progress("Comparing")
	changes, variables := plan.Difference(both.Before, both.After, both.edited), plan.VariableChanges(both.Before, both.After)
	diff := &RefDiff{Ref: ref, Variables: []VariableChange{}, Memberships: append([]Membership{}, plan.Memberships(both.Before, both.After)...)}
	input := newInput("diff", options)
	input.Changes, input.Diff = evidence.ChangesOf(changes, both.Versions, j.protective), evidence.DiffOf(ref, variables, diff.Memberships, both.Versions)
	input.Run = evidence.RunsOf(both.After)
	for _, p := range both.After {
		input.Plays = append(input.Plays, evidence.PlaysOf(p, j.config.Reads("host_names"))...)
	}
	result, err := j.judge(ctx, input, options)
	if err != nil {
		return nil, err
	}
	sets := &hostSets{sets: [][]string{}}
	result.RefDiff, result.Changes = diff, publicChanges(changes, input.Changes, both.After, sets)
	for _, change := range variables {
		diff.Variables = append(diff.Variables, publicVariable(change, sets))
	}
	result.HostSets, result.NotCompared = sets.sets, append(result.NotCompared, both.notCompared...)
	if len(variables) > 0 {
		result.NotCompared = append(result.NotCompared, unreadRoles(both.After)...)
	}
	return result, nil
}

func publicVariable(change *plan.VariableChange, sets *hostSets) VariableChange {
	shown := VariableChange{Name: change.Name, HostSet: sets.index(change.Hosts.Names)}
	// What a secret replaces, or is replaced by, is as likely to be one.
	isSecret := func(v *plan.Variable) bool {
		return v != nil && v.Reading.Value.Kind != value.Map && v.Reading.Value.Kind != value.List && v.Reading.Value.Marks.Secret()
	}
	define := func(v *plan.Variable) *Definition {
		if v == nil {
			return nil
		}
		definition := placed(v.Reading.Winner.Definition)
		if definition.Value = outlined(v.Reading.Value); isSecret(change.Before) || isSecret(change.After) {
			definition.Value = json.RawMessage(`"` + value.Hidden + `"`)
		}
		return &definition
	}
	shown.Was, shown.Now = define(change.Before), define(change.After)
	if shown.Was == nil || shown.Now == nil {
		return shown
	}
	if still, ok := outrankedTwin(change.After, change.Before); ok {
		shown.Why = "it now outranks the old value, which is at " + describeBinding(still)
	} else if earlier, ok := outrankedTwin(change.Before, change.After); ok {
		shown.Why = "the definition that outranked " + describeBinding(earlier) + " no longer applies"
	}
	return shown
}

// outrankedTwin finds, among the definitions that one version's winner beats, the winner of the other version.
func outrankedTwin(here, other *plan.Variable) (vars.Binding, bool) {
	beaten := here.Definitions[1:]
	i := slices.IndexFunc(beaten, func(binding vars.Binding) bool {
		return binding.Pos.File != nil && plan.Hash(binding.Value) == plan.Hash(other.Reading.Winner.Value)
	})
	if i < 0 {
		return vars.Binding{}, false
	}
	return beaten[i], true
}

func describeBinding(binding vars.Binding) string {
	place := source.PlaceOf(binding.Pos)
	return fmt.Sprintf("%s:%d (%s, level %d)", place.File, place.Line, binding.Level, int(binding.Level))
}
