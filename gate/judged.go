package gate

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/vargate/vargate/gate/internal/launch"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

// judged is a command as it was judged.
type judged struct {
	workspace *repo.Workspace
	proposal  *proposal.Proposal
}

var errNotAllowed = errors.New("only a command that was checked and not blocked can be handed to Ansible")

// VarsFile returns the judged extra vars as a document for -e @FILE. It fails rather than write a secret in clear.
func (r *Result) VarsFile() ([]byte, error) {
	if r.judged == nil || r.Blocks() {
		return nil, errNotAllowed
	}
	return launch.VarsFile(r.judged.proposal)
}

// Run starts ansible-playbook with exactly the extra vars that were judged, and returns its exit status.
// With an error, it was not started.
func (r *Result) Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	if r.judged == nil || r.Blocks() {
		return 0, errNotAllowed
	}
	return launch.Run(ctx, r.judged.workspace, r.judged.proposal, stdin, stdout, stderr)
}

// Secrets returns the text of each secret among the overrides, for a CI system to mask in its log.
func (r *Result) Secrets() []string {
	if r.judged == nil {
		return nil
	}
	var secrets []string
	for _, override := range r.judged.proposal.Overrides {
		for _, origin := range override.Origins {
			if origin.Secret && origin.Scalar != nil && !slices.Contains(secrets, origin.Scalar.Str()) {
				secrets = append(secrets, origin.Scalar.Str())
			}
		}
	}
	return secrets
}
