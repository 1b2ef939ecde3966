package secret

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"filippo.io/age"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

var (
	// ErrNoKey says that something stays sealed because its password or key is not at hand.
	ErrNoKey = errors.New("encrypted, and no key is at hand")
	// ErrWrongKey says that the password or key that should have opened something did not.
	ErrWrongKey = errors.New("cannot decrypt")
)

// KeySources says where the vault passwords and the age key are.
type KeySources struct {
	// VaultPasswordFiles and VaultIDs come from the command line, where a file that is absent is a mistake.
	VaultPasswordFiles, VaultIDs []string
	// ConfiguredPasswordFile and ConfiguredVaultIDs come from ansible.cfg or the environment, and may be absent.
	ConfiguredPasswordFile string
	ConfiguredVaultIDs     []string
	VaultIDMatch           bool
	// IdentityFile holds the age key. Without it, IdentityVariable is read.
	IdentityFile string
}

// Keyring decrypts in memory. A nil Keyring has no keys. It is safe for concurrent use.
type Keyring struct {
	passwords  []password
	matchIDs   bool
	identities concealed[[]age.Identity]

	used atomic.Bool
	// opened maps a ciphertext to the function that opens it once.
	opened sync.Map
}

// NewKeyring reads the passwords and keys. It never runs a password script, and never prompts.
func NewKeyring(ws *repo.Workspace, sources KeySources) (*Keyring, error) {
	k := &Keyring{matchIDs: sources.VaultIDMatch}
	if err := k.loadPasswords(ws, sources); err != nil {
		return nil, err
	}
	identities, err := loadIdentities(ws, sources.IdentityFile)
	if err != nil {
		return nil, err
	}
	if identities != nil {
		k.identities = conceal(identities)
	}
	return k, nil
}

// Used reports whether anything was decrypted.
func (k *Keyring) Used() bool { return k != nil && k.used.Load() }

// OpenFile decrypts a whole vault or age file. Other content is returned as it is.
func (k *Keyring) OpenFile(file *source.File, data []byte) ([]byte, error) {
	var err error
	switch Envelope(data) {
	case "vault":
		data, err = k.openVault(data)
	case "age":
		data, err = k.openAge(data)
	default:
		return data, nil
	}
	if err != nil {
		return nil, placed(source.Pos{File: file}, err)
	}
	k.used.Store(true)
	return data, nil
}

// OpenValue decrypts a vault or age: value into a string that is marked as a secret, and is never templated.
// A sops value always stays sealed. Any other value is returned as it is.
func (k *Keyring) OpenValue(v *value.Value) (*value.Value, error) {
	envelope := ValueEnvelope(v)
	switch {
	case envelope == "" && v.Kind != value.Encrypted:
		return v, nil
	case k == nil || envelope == "sops":
		return nil, ErrNoKey
	}
	open, _ := k.opened.LoadOrStore(sealedAt{v.Text, v.Pos}, sync.OnceValues(func() (*value.Value, error) { return k.decrypt(v) }))
	return open.(func() (*value.Value, error))()
}

type sealedAt struct {
	text string
	pos  source.Pos
}

func (k *Keyring) decrypt(v *value.Value) (*value.Value, error) {
	var plain []byte
	var err error
	if v.Kind == value.Encrypted {
		plain, err = k.openVault([]byte(v.Text))
	} else {
		plain, err = k.openAgeValue(v.Text)
	}
	if err != nil {
		return nil, placed(v.Pos, err)
	}
	k.used.Store(true)
	origin := &value.Origin{Kind: value.FromSecret, Secret: true, Pos: v.Pos}
	return &value.Value{Kind: value.String, Text: string(plain), Unsafe: true, Pos: v.Pos, Marks: value.MarkOf(origin)}, nil
}

// placed puts the position before an error. ErrNoKey stays bare: it is an answer, not a fault.
func placed(pos source.Pos, err error) error {
	if pos.File == nil || errors.Is(err, ErrNoKey) {
		return err
	}
	return fmt.Errorf("%s: %w", pos, err)
}
