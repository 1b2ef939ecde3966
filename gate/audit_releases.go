package gate

import (
	"context"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/audit"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/walk"
)

// surveyed is the evidence of an audit for one release, with what it takes to plan the same runs for another.
type surveyed struct {
	*surveyor
	release *release.Release
	auditor *audit.Auditor
	input   *evidence.Input
}

// olderFindings are those that only the older family gives. Only what hosts decide and write is traced again:
// the audit's other denials do not hang on templating.
func (j *judging) olderFindings(ctx context.Context, s *surveyed, options Options, known []Finding) ([]Finding, error) {
	if len(j.releases) == 1 || !j.releases[0].Mattered() || s.release != j.releases[0] {
		return nil, nil
	}
	flows, err := s.furtherFlows(j.releases[1])
	if err != nil || len(flows) == 0 {
		return nil, err
	}
	input := newInput("audit", options)
	input.Run, input.Flows = s.input.Run, flows
	_, findings, err := j.judgeAudit(ctx, input, options)
	findings = slices.DeleteFunc(findings, func(one Finding) bool {
		return slices.ContainsFunc(known, func(other Finding) bool { return one.isLike(other) && one.File == other.File && one.Line == other.Line })
	})
	for i := range findings {
		findings[i].onlyWith(j.releases[1].Family())
	}
	return findings, err
}

func (s *surveyed) furtherFlows(of *release.Release) ([]evidence.Flow, error) {
	runs := s.auditor.Runs
	for _, planner := range s.planners {
		for _, run := range runs {
			planner[run.Playbook.Home] = planner.of(run, nil).For(of)
		}
	}
	outlines, failures := make([]*audit.Outline, len(runs)), make([]error, len(runs))
	s.each(runs, func(planner resolvers, i int) { outlines[i], failures[i] = s.traceAgain(planner, runs[i]) })
	byRun := map[*discover.Run]*audit.Outline{}
	for i, err := range failures {
		if source.IsLimit(err) && len(s.auditor.Command.Playbooks) > 0 {
			return nil, err
		}
		// A run that this release would stop in keeps its first outline.
		if err == nil {
			byRun[runs[i]] = outlines[i]
		}
	}
	return s.auditor.FurtherFlows(byRun), nil
}

// traceAgain needs only the widest plan of a run, which takes every branch that the others do.
func (s *surveyed) traceAgain(planner resolvers, run *discover.Run) (*audit.Outline, error) {
	options, resolver := s.options, planner.of(run, s.hosts[run])
	options.EveryGuard, options.MayBeGiven = false, s.open[run]
	p, err := walk.Plan(resolver, options, audit.ChoiceFocus)
	if err != nil && options.MayBeGiven != nil {
		options.MayBeGiven = nil
		p, err = walk.Plan(resolver, options, audit.ChoiceFocus)
	}
	if err != nil {
		return nil, err
	}
	return audit.FlowsOf(p, s.protective), nil
}
