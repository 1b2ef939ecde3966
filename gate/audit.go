package gate

import (
	"cmp"
	"context"
	"slices"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/audit"
)

// Audit judges the repo itself. Options.Args may name playbooks and inventories, and what they do not name
// is searched for. An error means that there is no verdict.
func Audit(ctx context.Context, options Options) (*Result, error) {
	options.progress("Reading the repo")
	r, err := read(options)
	if err != nil {
		return nil, err
	}
	j, err := prepareJudging(ctx, r.workspace, options, "audit")
	if err != nil {
		return nil, err
	}
	s, err := survey(r, options, j.protective, j.releases)
	if j.leavesOnlyOlder(err) {
		s, err = survey(r, options, j.protective, j.releases[1:])
	}
	if err != nil {
		return nil, err
	}
	options.progress("Judging")
	result, findings, err := j.judgeAudit(ctx, s.input, options)
	if err != nil {
		return nil, err
	}
	older, err := j.olderFindings(ctx, s, options, findings)
	if err != nil {
		return nil, err
	}
	findings = append(findings, older...)
	slices.SortStableFunc(findings, byPlace)
	result.setAudited(slices.CompactFunc(findings, func(a, b Finding) bool { return byPlace(a, b) == 0 }))
	return result, nil
}

// judgeAudit returns the findings of every batch, and the result of the last.
func (j *judging) judgeAudit(ctx context.Context, input *evidence.Input, options Options) (result *Result, findings []Finding, err error) {
	if input, err = j.engine.Exempt(ctx, input); err != nil {
		return nil, nil, err
	}
	for _, batch := range audit.Batches(input) {
		if result, err = j.judge(ctx, batch, options); err != nil {
			return nil, nil, err
		}
		findings = append(findings, result.Findings...)
	}
	return result, findings, nil
}

// byPlace puts denials first, and the findings of one rule in the order in which their files would be fixed.
func byPlace(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.File, b.File),
		cmp.Compare(a.Line, b.Line), cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.Message, b.Message),
	)
}
