package gate

import (
	"context"
	"slices"

	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/audit"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/walk"
)

// olderFindings are those that only the older family gives. Only what hosts decide and write is traced again:
// the audit's other denials do not hang on templating.
func (j *judging) olderFindings(ctx context.Context, s *surveyed, options Options, known []Finding) ([]Finding, error) {
	flows, err := s.furtherFlows()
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

func (s *surveyed) furtherFlows() ([]evidence.Flow, error) {
	byRun := map[*discover.Run]*audit.Outline{}
	for _, run := range s.auditor.Runs {
		older := s.older[run]
		if source.IsLimit(older.err) && len(s.auditor.Command.Playbooks) > 0 {
			return nil, older.err
		}
		// A run that the older family would stop in keeps its first outline.
		if older.flows != nil {
			byRun[run] = older.flows
		}
	}
	return s.auditor.FurtherFlows(byRun), nil
}

// olderTrace is what a run gives under the older family. It is empty where that cannot differ.
type olderTrace struct {
	flows *audit.Outline
	err   error
}

// traceOlder needs only the widest plan of a run, which takes every branch that the others do.
// It comes right after that plan, since most of its templates give the same again.
func (s *surveyor) traceOlder(widest *plan.Plan) olderTrace {
	if len(s.releases) == 1 || !widest.HangsOnRelease {
		return olderTrace{}
	}
	resolver, options := widest.Resolver.For(s.releases[1]), widest.Options
	p, err := walk.Plan(resolver, options, audit.ChoiceFocus)
	if err != nil && options.MayBeGiven != nil {
		p, err = walk.Plan(resolver, s.options, audit.ChoiceFocus)
	}
	if err != nil {
		return olderTrace{err: err}
	}
	return olderTrace{flows: audit.FlowsOf(p, s.protective)}
}
