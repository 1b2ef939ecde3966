package secret

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
)

// defaultLabel is the vault id of a password or a ciphertext that names none.
const defaultLabel = "default"

// vault is Ansible Vault ciphertext, format 1.1 or 1.2.
type vault struct {
	label                 string
	salt, mac, ciphertext []byte
}

var errDamagedVault = errors.New("the vault text is damaged or cut short")

func parseVault(data []byte) (*vault, error) {
	lines := bytes.FieldsFunc(data, func(r rune) bool { return r == '\r' || r == '\n' })
	if len(lines) < 2 || !bytes.HasPrefix(data, []byte(vaultMagic)) {
		return nil, errors.New("the vault text must start with a $ANSIBLE_VAULT line of its own; in YAML, write it after !vault |")
	}
	header := strings.Split(strings.TrimSpace(string(lines[0])), ";")
	if len(header) < 3 || strings.TrimSpace(header[2]) != "AES256" {
		return nil, errors.New("the vault's first line does not name the cipher AES256")
	}
	body := bytes.Join(lines[1:], nil)
	if bytes.ContainsAny(body, " \t") {
		return nil, errors.New("the vault text has blanks before or after its lines, which Ansible refuses")
	}
	parts, err := vaultParts(body)
	if err != nil {
		return nil, err
	}
	parsed := &vault{label: defaultLabel, salt: parts[0], mac: parts[1], ciphertext: parts[2]}
	if len(header) > 3 {
		parsed.label = strings.TrimSpace(header[3])
	}
	return parsed, nil
}

// vaultParts decodes hex that holds three lines of hex.
func vaultParts(body []byte) ([][]byte, error) {
	lines, err := hex.AppendDecode(nil, body)
	parts := bytes.Split(lines, []byte("\n"))
	if err != nil || len(parts) != 3 {
		return nil, errDamagedVault
	}
	for i, part := range parts {
		if parts[i], err = hex.AppendDecode(nil, part); err != nil {
			return nil, errDamagedVault
		}
	}
	if size := len(parts[2]); size == 0 || size%aes.BlockSize != 0 {
		return nil, errDamagedVault
	}
	return parts, nil
}

// open returns ErrWrongKey if the password is not this vault's.
func (v *vault) open(password concealed[string]) ([]byte, error) {
	const rounds, keySize = 10_000, 32
	keys, err := pbkdf2.Key(sha256.New, password(), v.salt, rounds, 2*keySize+aes.BlockSize)
	if err != nil {
		return nil, err
	}
	mac := hmac.New(sha256.New, keys[keySize:2*keySize])
	mac.Write(v.ciphertext)
	if !hmac.Equal(mac.Sum(nil), v.mac) {
		return nil, ErrWrongKey
	}
	block, err := aes.NewCipher(keys[:keySize])
	if err != nil {
		return nil, err
	}
	padded := make([]byte, len(v.ciphertext))
	cipher.NewCTR(block, keys[2*keySize:]).XORKeyStream(padded, v.ciphertext)
	padding := int(padded[len(padded)-1])
	if padding == 0 || padding > aes.BlockSize {
		return nil, errDamagedVault
	}
	return padded[:len(padded)-padding], nil
}
