package gate

import (
	"context"

	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/walk"
)

// CheckInFull is Check on a walk that evaluates every task.
func CheckInFull(ctx context.Context, options Options) (*Result, error) {
	focus := checkFocus
	focus.Everything = true
	return check(ctx, options, focus)
}

// PlanOfCheck is the plan that Check judges, in which only what an override or a host may reach is evaluated.
func PlanOfCheck(ctx context.Context, options Options) (*plan.Plan, error) {
	c, err := establish(ctx, options, checkFocus)
	if err != nil {
		return nil, err
	}
	return c.traces[0].plan, nil
}

// ExactPlan is the plan that Plan shows.
func ExactPlan(options Options) (*plan.Plan, error) { return exactPlan(options) }

// ChangesBothWays has the changes that Check shows, and those between two plans that describe every step.
func ChangesBothWays(ctx context.Context, options Options) (shown, inFull []*plan.Change, err error) {
	c, err := establish(ctx, options, checkFocus)
	if err != nil || c.compared == nil || c.compared.err != nil {
		return nil, nil, err
	}
	var full [2]*plan.Plan
	for i, side := range []*plan.Plan{c.compared.without, c.compared.with} {
		p, err := walk.Plan(side.Resolver, side.Options, plan.Focus{Reach: true, Everything: true})
		if err != nil {
			return nil, nil, err
		}
		full[i] = p
	}
	return c.compared.changes(), (&compared{with: full[1], without: full[0]}).changes(), nil
}
