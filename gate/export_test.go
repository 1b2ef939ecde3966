package gate

import (
	"context"

	"github.com/vargate/vargate/gate/internal/plan"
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
