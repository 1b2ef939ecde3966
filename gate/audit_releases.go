package gate

import (
	"context"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/audit"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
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
	s.options.EveryGuard, s.outlines = false, map[*discover.Run]*audit.Outline{}
	for _, planner := range s.planners {
		for home, resolver := range planner {
			planner[home] = resolver.For(of)
		}
		for _, run := range runs {
			if home := run.Playbook.Home; planner[home] == nil {
				planner[home] = vars.NewResolver(home.Project, nil, nil, of)
			}
		}
	}
	// A run that this release would stop in keeps its first outline.
	for _, err := range s.outlineAll(runs) {
		if source.IsLimit(err) && len(s.auditor.Command.Playbooks) > 0 {
			return nil, err
		}
	}
	return s.auditor.FurtherFlows(s.outlines), nil
}
