package gate

import (
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/launch/approval"
	"github.com/vargate/vargate/gate/internal/repo"
)

// approval digests the run, and compares that with what was approved.
func (c *checking) approval(options Options) (evidence.Approval, error) {
	ledger, err := c.ledgerWithoutKeys(options)
	if err != nil {
		return evidence.Approval{}, err
	}
	return approval.Compare(options.Expect, approval.Digest(approval.Parts{
		Proposal: c.proposal, Workspace: c.workspace, Settings: c.settings, Ledger: ledger, Policy: c.config.Sums(),
	}))
}

// ledgerWithoutKeys is the files that a dry run reads. Secret values steer a walk, so with them it may read others.
func (c *checking) ledgerWithoutKeys(options Options) (map[string]repo.Sum, error) {
	if !c.keys.Used() && len(c.proposal.SecretEnvNames) == 0 {
		return c.workspace.Ledger(), nil
	}
	dry, err := readWithoutKeys(options)
	if err != nil {
		return nil, err
	}
	if _, err := c.follow(dry, options, checkFocus); err != nil {
		return nil, err
	}
	return dry.workspace.Ledger(), nil
}
