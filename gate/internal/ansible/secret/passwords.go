package secret

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/repo"
)

// password is one vault id.
type password struct {
	label string
	// text is nil where the gate cannot have it: a script, a prompt, or a file that this machine lacks.
	text concealed[string]
}

// loadPasswords reads every vault id. As for Ansible, one that fails is fatal only if there is no other.
// A configured one never is: a laptop shares ansible.cfg with the runner, but not its password.
func (k *Keyring) loadPasswords(ws *repo.Workspace, sources KeySources) error {
	var failure error
	usable := false
	load := func(ids, files []string, required bool) error {
		for _, id := range vaultIDs(ids, files) {
			label, path, _ := strings.Cut(id, "@")
			text, err := k.readPassword(ws, path)
			if errors.Is(err, errPipe) {
				return err
			}
			if required && failure == nil {
				failure = err
			}
			usable = usable || err == nil
			k.passwords = append(k.passwords, password{cmp.Or(label, defaultLabel), text})
		}
		return nil
	}
	err := cmp.Or(
		load(sources.ConfiguredVaultIDs, nil, false),
		load(sources.VaultIDs, sources.VaultPasswordFiles, true),
		load(nil, []string{sources.ConfiguredPasswordFile}, false),
	)
	if err == nil && failure != nil && !usable {
		return fmt.Errorf("vault password file %w; for a dry run without the password, leave the option out", failure)
	}
	return err
}

// vaultIDs spells each source as LABEL@PATH.
func vaultIDs(ids, files []string) []string {
	var all []string
	for _, id := range ids {
		if !strings.Contains(id, "@") {
			id = "@" + id
		}
		all = append(all, id)
	}
	for _, file := range files {
		if file != "" {
			all = append(all, "@"+file)
		}
	}
	return all
}

var errPipe = errors.New("is a pipe, which cannot be read twice, by vargate and then by Ansible; " +
	"use a file, or an executable script, which only Ansible runs")

// readPassword returns nothing, and no error, for a source that only Ansible can ask.
func (k *Keyring) readPassword(ws *repo.Workspace, path string) (concealed[string], error) {
	if path == "prompt" || path == "prompt_ask_vault_pass" {
		return nil, nil
	}
	path = ws.Abs(settings.Expand(ws, path))
	// Merely opening a pipe would let its writer go.
	if mode, err := ws.Mode(path); err == nil && mode&(fs.ModeNamedPipe|fs.ModeSocket) != 0 {
		return nil, fmt.Errorf("vault password file %s %w", ws.File(path).Name, errPipe)
	} else if err == nil && mode.IsRegular() && mode&0o111 != 0 {
		return nil, nil
	}
	file, data, err := ws.ReadPrivate(path)
	if err != nil {
		return nil, err
	}
	text := strings.Trim(string(data), blanks)
	if Envelope([]byte(text)) == "vault" {
		// A password file may itself be encrypted, with an earlier password.
		if data, err = k.openVault([]byte(text)); errors.Is(err, ErrNoKey) {
			return nil, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", file.Name, err)
		}
		text = strings.Trim(string(data), "\r\n")
	}
	if text == "" {
		return nil, fmt.Errorf("%s: the file is empty", file.Name)
	}
	return conceal(text), nil
}

// openVault tries each password. It blames one only if no password that is missing could be the right one.
func (k *Keyring) openVault(data []byte) ([]byte, error) {
	if !k.hasPassword() {
		return nil, ErrNoKey
	}
	sealed, err := parseVault(data)
	if err != nil {
		return nil, err
	}
	var wrong, missing, wrongByLabel bool
	for _, candidate := range k.passwords {
		sameLabel := candidate.label == sealed.label
		if k.matchIDs && !sameLabel {
			continue
		}
		if candidate.text == nil {
			missing = true
			continue
		}
		if plain, err := sealed.open(candidate.text); !errors.Is(err, ErrWrongKey) {
			return plain, err
		}
		wrong = wrong || candidate.label == defaultLabel || sealed.label == defaultLabel
		wrongByLabel = wrongByLabel || sameLabel && sealed.label != defaultLabel
	}
	if wrongByLabel || wrong && !missing {
		return nil, fmt.Errorf("%w: no vault password opens it", ErrWrongKey)
	}
	return nil, ErrNoKey
}

func (k *Keyring) hasPassword() bool {
	return k != nil && slices.ContainsFunc(k.passwords, func(p password) bool { return p.text != nil })
}
