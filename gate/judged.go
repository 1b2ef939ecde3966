package gate

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/launch"
	"github.com/vargate/vargate/gate/internal/lazy"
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

// Run starts ansible-playbook with exactly the extra vars that were judged, and returns its exit status, which the Record then has too.
// With an error, it was not started.
func (r *Result) Run(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) (int, error) {
	if r.judged == nil || r.Blocks() {
		return 0, errNotAllowed
	}
	status, err := launch.Run(ctx, r.judged.workspace, r.judged.proposal, stdin, stdout, stderr)
	if err == nil {
		r.ExitStatus = &status
	}
	return status, err
}

// Secrets returns the text of each secret among the overrides, for a CI system to mask in its log.
func (r *Result) Secrets() []string {
	if r.judged == nil {
		return nil
	}
	var secrets []string
	for _, override := range r.judged.proposal.Overrides {
		for _, origin := range override.Origins {
			if origin.Secret && origin.Scalar != nil && needsMask(override, origin) && !slices.Contains(secrets, origin.Scalar.Str()) {
				secrets = append(secrets, origin.Scalar.Str())
			}
		}
	}
	return secrets
}

// needsMask leaves out what would hide ordinary text all over a log: a very short value, and the settings that share
// an encrypted file with secrets. A setting is a number, a switch, a version or a plain word, under a name that is no secret's.
func needsMask(override *proposal.Override, origin *value.Origin) bool {
	const shortest = 4
	text := origin.Scalar.Str()
	if len(text) < shortest || origin.Scalar.Kind == value.Bool || origin.Scalar.Kind == value.Null {
		return false
	}
	inEncryptedFile := override.Pos.File != nil && override.Pos.File.Decrypted
	namesSecret := slices.ContainsFunc(strings.Split(origin.Name+origin.Path, "."), secret.Suggests)
	return !inEncryptedFile || namesSecret || !settingShape().MatchString(text)
}

var settingShape = lazy.Regexp(`^(v?[\d.]{1,11}|[A-Za-z][a-z]{0,11})$`)
