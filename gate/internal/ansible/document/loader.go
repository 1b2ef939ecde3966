// Package document is the one way to load a YAML or JSON file of the repo.
package document

import (
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Loader reads files as Ansible would, opening those that are vaulted. It is safe for concurrent use.
type Loader struct {
	Workspace *repo.Workspace
	Settings  *settings.Settings
	Keys      *secret.Keyring
	// OnDuplicate, if set, is told of each key that a mapping has twice.
	OnDuplicate func(first, again *value.Value)
}

// Load parses the file at path. Each scalar of a vaulted file, other than a key, is marked as a secret.
// The error is secret.ErrNoKey if the file stays sealed.
func (l *Loader) Load(path string) (*value.Value, error) {
	file, data, err := l.Text(path)
	if err != nil {
		return nil, err
	}
	document, err := value.Parse(file, data, value.ParseOptions{
		RejectDuplicates: l.Settings != nil && l.Settings.RejectDuplicateKeys,
		OnDuplicate:      l.OnDuplicate,
	})
	if err != nil || !file.Decrypted {
		return document, err
	}
	return document.Rewrite(markSecret), nil
}

// Text returns the content of the file at path, decrypted if it is vaulted. The file is returned with an error too.
// An age file stays as it is, since Ansible would not open it.
func (l *Loader) Text(path string) (*source.File, []byte, error) {
	file, data, err := l.Workspace.Read(path)
	if err != nil || secret.Envelope(data) != "vault" {
		return file, data, err
	}
	data, err = l.Keys.OpenFile(file, data)
	file.Decrypted = err == nil
	return file, data, err
}

func markSecret(scalar *value.Value) *value.Value {
	return scalar.With(value.MarkOf(&value.Origin{Kind: value.FromSecret, Secret: true, Pos: scalar.Pos}))
}
