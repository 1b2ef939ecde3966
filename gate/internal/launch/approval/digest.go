// Package approval names a run by a digest, so that what runs is what was approved.
//
// Digests are stored and compared across releases. A change to what is hashed, or how, needs a new version.
package approval

import (
	"errors"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

const version = "vg1"

var partNames = [...]string{"proposal", "repo", "policy"}

// Parts are what a digest covers.
type Parts struct {
	// Proposal has every secret marked, those found by where they land included.
	Proposal  *proposal.Proposal
	Workspace *repo.Workspace
	Settings  *settings.Settings
	// Ledger has the files that the run reads without any key. With one it may read more.
	Ledger map[string]repo.Sum
	// Policy has the config and the custom policies.
	Policy map[string]repo.Sum
}

// Digest returns the version and a hash each of the proposal, the repo and the policy, joined by hyphens.
func Digest(parts Parts) string {
	asked, repo, policy := newRecord("proposal"), newRecord("repo"), newRecord("policy")
	asked.command(parts.Workspace, parts.Proposal.Command)
	asked.overrides(parts.Proposal, parts.Settings.MergeHashes)
	repo.settings(parts)
	repo.files(repoFiles(parts))
	policy.files(policyFiles(parts.Policy))
	return strings.Join([]string{version, asked.sum(), repo.sum(), policy.sum()}, "-")
}

// Compare says which parts of the actual digest differ from the expected one. With none expected, none does.
func Compare(expected, actual string) (evidence.Approval, error) {
	approval := evidence.Approval{Digest: actual}
	if expected == "" {
		return approval, nil
	}
	// It is pasted from a report or a chat.
	approval.Expected = strings.ToLower(strings.Trim(expected, " \t\r\n`'\""))
	want, err := split(approval.Expected)
	if err != nil {
		return evidence.Approval{}, err
	}
	got, err := split(actual)
	if err != nil {
		return evidence.Approval{}, err
	}
	for i, name := range partNames {
		if want[i] != got[i] {
			approval.Changed = append(approval.Changed, name)
		}
	}
	return approval, nil
}

// split does not quote its input, which may be anything that was on a clipboard.
func split(digest string) ([]string, error) {
	fields := strings.Split(digest, "-")
	number, versioned := strings.CutPrefix(fields[0], "vg")
	if versioned && fields[0] != version && number != "" && strings.Trim(number, "0123456789") == "" {
		return nil, errors.New("--expect is a digest from a newer vargate; use the same release for the dry run and the run")
	}
	wellFormed := fields[0] == version && len(fields) == 1+len(partNames)
	for _, part := range fields[1:] {
		wellFormed = wellFormed && len(part) == partLength && strings.Trim(part, alphabet) == ""
	}
	if !wellFormed {
		return nil, errors.New("--expect is not a whole digest: copy all of it from the dry run, starting at " + version + "-")
	}
	return fields[1:], nil
}
