// Package approval names a run by a digest, so that what runs is what was approved.
//
// Digests are stored and compared across releases. A change to what is hashed, or how, needs a new version.
package approval

import (
	"errors"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

const version = "vg1"

var partNames = [...]string{"proposal", "repo", "policy"}

// Parts are what a digest covers.
type Parts struct {
	// Proposal has every secret marked, those found by where they land included.
	Proposal  *proposal.Proposal
	Waivers   []evidence.Waiver
	Workspace *repo.Workspace
	Settings  *settings.Settings
	// Snapshot is the path of a saved inventory, or "".
	Snapshot string
	// Ledger has the files that the run reads without any key. With one it may read more.
	Ledger map[string]repo.Sum
	// Policy has the config and the custom policies.
	Policy map[string]repo.Sum
}

// Run is what an approval is given for. Its keys are those of the JSON report.
type Run struct {
	// Digest is the version and a hash each of the proposal, the repo and the policy, joined by hyphens.
	Digest string `json:"digest"`
	// Covered has a hint at the hash of each variable, option, setting and file, by a name for people.
	Covered map[string]string `json:"covered"`
}

// Digest names a run.
func Digest(parts Parts) Run {
	hints := make(map[string][]byte, len(parts.Ledger))
	asked, found, policy := newRecord("proposal", hints), newRecord("repo", hints), newRecord("policy", hints)
	asked.command(parts.Workspace, parts.Proposal.Command)
	asked.overrides(parts.Proposal, parts.Settings.MergeHashes)
	asked.waivers(parts.Waivers)
	found.settings(parts)
	found.files(repoFiles(parts))
	policy.files(policyFiles(parts.Policy))
	return Run{strings.Join([]string{version, asked.sum(), found.sum(), policy.sum()}, "-"), shortened(hints)}
}

// pasted takes off what a report or a chat puts around a digest.
func pasted(digest string) string { return strings.ToLower(strings.Trim(digest, " \t\r\n`'\"")) }

// LooksLikeDigest is true of a digest of any version, whole or not.
func LooksLikeDigest(text string) bool { return digestShape().MatchString(pasted(text)) }

var digestShape = lazy.Regexp(`^vg\d+-[a-z0-9-]*$`)

// Compare says which parts of the actual digest differ from the expected one. With none expected, none does.
func Compare(expected, actual Run) (evidence.Approval, error) {
	approval := evidence.Approval{Digest: actual.Digest}
	if expected.Digest == "" {
		return approval, nil
	}
	approval.Expected = pasted(expected.Digest)
	want, err := split(approval.Expected)
	if err != nil {
		return evidence.Approval{}, err
	}
	got, err := split(actual.Digest)
	if err != nil {
		return evidence.Approval{}, err
	}
	for i, name := range partNames {
		if want[i] != got[i] {
			approval.Changed = append(approval.Changed, name)
		}
	}
	if len(approval.Changed) > 0 && expected.Covered != nil {
		approval.Differences = differences(expected.Covered, actual.Covered)
	}
	return approval, nil
}

func differences(was, now map[string]string) (all []string) {
	for name := range was {
		if now[name] == "" {
			all = append(all, secret.Redact(name)+" is gone")
		}
	}
	for name, hint := range now {
		if was[name] == "" {
			all = append(all, name+" is new")
		} else if was[name] != hint {
			all = append(all, name+" differs")
		}
	}
	slices.Sort(all)
	return all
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
