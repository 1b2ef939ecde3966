package gate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/launch/approval"
	"github.com/vargate/vargate/gate/internal/repo"
)

// approval digests the run, and compares that with what was approved.
func (c *checking) approval(options Options, waivers []evidence.Waiver, dry dryRun) (evidence.Approval, error) {
	expected, err := readExpected(c.workspace, options.Expect)
	if err != nil {
		return evidence.Approval{}, err
	}
	parts := approval.Parts{
		Proposal: c.proposal, Waivers: waivers, Workspace: c.workspace, Settings: c.settings,
		Snapshot: options.InventorySnapshot, Ledger: dry.ledger, Policy: c.config.Sums(),
	}
	actual := approval.Digest(parts)
	compared, err := approval.Compare(expected, actual)
	if err == nil && dry.hasListed && slices.Equal(compared.Changed, []string{"repo"}) {
		if parts.Ledger = c.widerLedger(options); parts.Ledger != nil {
			if wider := approval.Digest(parts); wider.Digest == compared.Expected {
				c.covered = wider.Covered
				return approval.Compare(expected, wider)
			}
		}
	}
	c.covered = actual.Covered
	return compared, err
}

// widerLedger adds the files that a run is taken to read where less is known of it, as the first version took it.
// A digest of that version still holds, since it covers all that decides the run. It is nil if that run cannot be planned.
func (c *checking) widerLedger(options Options) map[string]repo.Sum {
	dry, err := readWithoutKeys(options)
	if err != nil {
		return nil
	}
	for _, dry.project.ListsUnknown = range []bool{false, true} {
		if _, err := c.follow(dry, options, checkFocus); err != nil {
			return nil
		}
	}
	return dry.workspace.Ledger()
}

// readExpected takes a digest, or the name of a JSON report. What is shaped like a digest is never a name, or the repo could hold that file.
func readExpected(ws *repo.Workspace, expect string) (expected approval.Run, err error) {
	if expect == "" || approval.LooksLikeDigest(expect) || !ws.IsFile(ws.Abs(expect)) && !strings.HasSuffix(expect, ".json") {
		return approval.Run{Digest: expect}, nil
	}
	_, data, err := ws.ReadPrivate(ws.Abs(expect))
	if err != nil {
		return expected, fmt.Errorf("--expect: %w", err)
	}
	// The decoder's message would quote the file.
	if json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &expected) != nil || expected.Digest == "" {
		return expected, errors.New("--expect names a file that is not the JSON report of a check with a verdict")
	}
	return expected, nil
}

// dryRun is what a run without any key has read. Secret values steer a walk, so with them it may read other files.
type dryRun struct {
	ledger map[string]repo.Sum
	// hasListed is false where widerLedger could add nothing.
	hasListed bool
}

func (c *checking) withoutKeys(options Options) (_ dryRun, err error) {
	dry := c.reading
	if c.keys.Used() || len(c.proposal.SecretEnvNames) > 0 {
		if dry, err = readWithoutKeys(options); err == nil {
			_, err = c.follow(dry, options, checkFocus)
		}
	}
	if err != nil {
		return dryRun{}, err
	}
	return dryRun{dry.workspace.Ledger(), dry.project.HasListed()}, nil
}
