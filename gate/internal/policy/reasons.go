package policy

import (
	"context"
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/evidence"
)

// reasoning is the input of policies/reasons. Many landings are of one kind, so it has each kind once.
type reasoning struct {
	Kinds     []evidence.LandingKind `json:"kinds"`
	Overrides []reasonedOverride     `json:"overrides"`
}

type reasonedOverride struct {
	Source  string `json:"source"`
	Vetted  bool   `json:"vetted"`
	Trusted bool   `json:"trusted"`
	// Kinds has the index of each kind of its landings.
	Kinds []int `json:"kinds"`
}

// WithReasons returns the input with what policies/reasons says of each landing and each override.
func (e *Engine) WithReasons(ctx context.Context, input *evidence.Input) (*evidence.Input, error) {
	if len(input.Overrides) == 0 {
		return input, nil
	}
	var asked reasoning
	indexes, kindOf, byName := map[string]int{}, make([]int, len(input.Landings)), map[string][]int{}
	for i, one := range input.Landings {
		key := fmt.Sprint(one.LandingKind)
		if _, known := indexes[key]; !known {
			indexes[key], asked.Kinds = len(asked.Kinds), append(asked.Kinds, one.LandingKind)
		}
		kindOf[i], byName[one.Name] = indexes[key], append(byName[one.Name], indexes[key])
	}
	for _, override := range input.Overrides {
		asked.Overrides = append(asked.Overrides, reasonedOverride{override.Source, override.Vetted, override.Trusted, byName[override.Name]})
	}
	var answer struct {
		Judgements []struct{ Reason, Rule string }
		Passes     []string
	}
	if err := ask(ctx, reasonsFile, asked, dataRef("reasons", "answer"), &answer); err != nil {
		return nil, err
	}
	if len(answer.Judgements) != len(asked.Kinds) || len(answer.Passes) != len(asked.Overrides) {
		return nil, fmt.Errorf("%s left something unanswered", reasonsFile)
	}
	reasoned := *input
	reasoned.Landings, reasoned.Overrides = slices.Clone(input.Landings), slices.Clone(input.Overrides)
	for i, kind := range kindOf {
		reasoned.Landings[i].Reason, reasoned.Landings[i].Rule = answer.Judgements[kind].Reason, answer.Judgements[kind].Rule
	}
	for i, passes := range answer.Passes {
		reasoned.Overrides[i].Passes = passes
	}
	return &reasoned, nil
}
