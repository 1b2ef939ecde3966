package secret

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"filippo.io/age"
	"filippo.io/age/armor"

	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// IdentityVariable is the environment variable that holds the age key, or the path of its file.
const IdentityVariable = "VARGATE_AGE_IDENTITY"

const ageKeyPrefix = "AGE-SECRET-KEY-"

// Encrypt returns plain as a one-line age: value that each of the recipients can open.
func Encrypt(plain []byte, recipients []string) (string, error) {
	switch {
	case len(plain) == 0:
		return "", errors.New("the secret is empty")
	case len(plain) > source.FileSize.Max:
		return "", source.FileSize.Exceeded(source.Pos{})
	case !utf8.Valid(plain):
		return "", errors.New("the secret is not UTF-8 text, as an extra var must be; encode it first, with base64")
	}
	keys, err := parseRecipients(recipients)
	if err != nil {
		return "", err
	}
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, keys...)
	if err != nil {
		return "", err
	}
	if _, err := writer.Write(plain); err != nil {
		return "", err
	}
	if err := writer.Close(); err != nil {
		return "", err
	}
	return agePrefix + base64.StdEncoding.EncodeToString(sealed.Bytes()), nil
}

func parseRecipients(recipients []string) ([]age.Recipient, error) {
	if len(recipients) == 0 {
		return nil, errors.New("no recipient: give an age public key, which starts with age1")
	}
	var keys []age.Recipient
	for i, recipient := range recipients {
		if strings.Contains(recipient, ageKeyPrefix) {
			return nil, fmt.Errorf("recipient %d is a private key; age-keygen -y prints its public key", i+1)
		}
		// The library's errors quote their input.
		parsed, err := age.ParseRecipients(strings.NewReader(strings.TrimSpace(recipient)))
		if err != nil {
			return nil, fmt.Errorf("recipient %d is not an age public key, which starts with age1", i+1)
		}
		keys = append(keys, parsed...)
	}
	return keys, nil
}

// loadIdentities reads the file if one is named, and otherwise the environment.
func loadIdentities(ws *repo.Workspace, path string) ([]age.Identity, error) {
	// A key pasted in the wrong place, or damaged, must not be echoed as a path.
	origin := "--identity"
	if path == "" {
		origin, path = IdentityVariable, strings.TrimSpace(ws.Env[IdentityVariable])
		if path == "" {
			return nil, nil
		}
		if strings.Contains(path, ageKeyPrefix) {
			return parseIdentities(&source.File{Name: origin}, path)
		}
	}
	path = ws.Abs(settings.Expand(ws, path))
	if !ws.Exists(path) {
		if origin == IdentityVariable {
			return nil, fmt.Errorf("%s holds neither an age key (%s1...) nor the path of a file", origin, ageKeyPrefix)
		}
		if strings.Contains(strings.ToUpper(path), ageKeyPrefix) {
			return nil, fmt.Errorf("%s takes a file; put the key itself in %s", origin, IdentityVariable)
		}
	}
	file, data, err := ws.ReadPrivate(path)
	if err != nil {
		return nil, fmt.Errorf("age key file %w", err)
	}
	return parseIdentities(file, string(data))
}

// parseIdentities takes no passphrase, so no input can make the gate run scrypt.
func parseIdentities(file *source.File, text string) ([]age.Identity, error) {
	if Envelope([]byte(text)) == "age" {
		return nil, source.Errorf(source.Pos{File: file}, "the age key is itself encrypted; decrypt it into %s", IdentityVariable)
	}
	var identities []age.Identity
	pos := source.Pos{File: file}
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		pos.Line++
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		parsed, err := age.ParseIdentities(strings.NewReader(line))
		if err != nil {
			return nil, source.Errorf(pos, "not an age key (%s1...); SSH and plugin keys are not read", ageKeyPrefix)
		}
		identities = append(identities, parsed...)
	}
	if len(identities) == 0 {
		return nil, source.Errorf(source.Pos{File: file}, "holds no age key")
	}
	return identities, nil
}

var errDamagedAge = errors.New("the age ciphertext is damaged or cut short")

func (k *Keyring) openAgeValue(text string) ([]byte, error) {
	if k.identities == nil {
		return nil, ErrNoKey
	}
	encoded := strings.TrimPrefix(strings.Trim(text, "="+blanks), agePrefix)
	data, err := base64.RawStdEncoding.DecodeString(encoded)
	if err != nil {
		return nil, errDamagedAge
	}
	return k.openAge(data)
}

func (k *Keyring) openAge(data []byte) ([]byte, error) {
	if k == nil || k.identities == nil {
		return nil, ErrNoKey
	}
	var reader io.Reader = bytes.NewReader(data)
	if isArmored(data) {
		reader = armor.NewReader(bytes.NewReader(armorOf(data)))
	}
	reader, err := age.Decrypt(reader, k.identities()...)
	if mismatch, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		if slices.Contains(mismatch.StanzaTypes, "scrypt") {
			return nil, fmt.Errorf("%w: it is encrypted with a passphrase; encrypt it to an age public key", ErrWrongKey)
		}
		return nil, fmt.Errorf("%w: it was not encrypted to this age key", ErrWrongKey)
	}
	if err != nil {
		return nil, errDamagedAge
	}
	// The plaintext is shorter than the ciphertext, which is already within the limits.
	plain, err := io.ReadAll(reader)
	if err != nil {
		return nil, errDamagedAge
	}
	return plain, nil
}
