package gate

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/vargate/vargate/gate/internal/proposal"
)

// Parse returns the merged extra vars as Ansible reads them, untemplated, as a JSON object.
// Secrets are hidden unless showSecrets is set. It is an error if some of the names cannot be known.
func Parse(options Options, showSecrets bool) (json.RawMessage, error) {
	r, err := readAs(options, proposal.Request{Verbatim: true})
	if err != nil {
		return nil, err
	}
	p := r.proposal
	switch {
	case len(p.Command.Playbooks) == 0 && (len(options.Args) > 0 || len(p.Overrides) == 0):
		return nil, errors.New("ansible-playbook needs a playbook, and the command names none")
	case len(p.BoxOptions) > 0:
		return nil, fmt.Errorf("the box may hold only extra vars, and it holds %s", p.BoxOptions[0].Name)
	case len(p.Closed) > 0:
		return nil, closedError(p.Closed[0])
	}
	if resolver, err := r.shownResolver(options); err == nil && !showSecrets {
		if p, err = withRepoSecrets(resolver, p); err != nil {
			return nil, err
		}
	}
	return p.Merged().JSON(showSecrets), nil
}

func closedError(file proposal.ClosedFile) error {
	switch file.Reason {
	case proposal.OutsideRepo:
		return fmt.Errorf("the box names %s, which is not a plain path inside the repo", file.Name)
	case "age":
		return fmt.Errorf("%s: the file is encrypted with age, and no key is at hand: pass --identity", file.Name)
	}
	return fmt.Errorf("%s: the file is vaulted, and no password is at hand: pass --vault-password-file after --", file.Name)
}
