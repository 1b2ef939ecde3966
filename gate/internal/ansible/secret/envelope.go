package secret

import (
	"bytes"
	"strings"

	"filippo.io/age/armor"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

const (
	vaultMagic = "$ANSIBLE_VAULT"
	ageMagic   = "age-encryption.org/v1"
	// agePrefix starts a one-line value. The rest is a binary age file in base64.
	agePrefix = "age:"
	// ageValueMagic is agePrefix, and ageMagic in base64.
	ageValueMagic = agePrefix + "YWdlLWVuY3J5cHRpb24ub3JnL3Yx"

	byteOrderMark = "\ufeff"
	blanks        = " \t\r\n\v\f"
)

// Envelope says how a whole file is encrypted: "vault", "age" or "".
func Envelope(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte(vaultMagic)):
		return "vault"
	case bytes.HasPrefix(data, []byte(ageMagic)), isArmored(data):
		return "age"
	}
	return ""
}

// ValueEnvelope says how one scalar is encrypted: "vault", "age", "sops" or "".
// A !vault tag on text that is no ciphertext gives "".
func ValueEnvelope(v *value.Value) string {
	switch {
	case v == nil:
		return ""
	case v.Kind == value.Encrypted && isVaultText(v.Text):
		return "vault"
	case v.Kind == value.String && isAgeValue(v.Text):
		return "age"
	case v.Kind == value.String && isSopsValue(v.Text):
		return "sops"
	}
	return ""
}

func isArmored(data []byte) bool { return bytes.HasPrefix(armorOf(data), []byte(armor.Header)) }

func armorOf(data []byte) []byte {
	return bytes.TrimLeft(bytes.TrimPrefix(data, []byte(byteOrderMark)), blanks)
}

// isVaultText accepts damaged ciphertext too, so that it is reported as that and not as a secret in clear.
func isVaultText(text string) bool {
	rest, found := strings.CutPrefix(strings.TrimLeft(text, blanks), vaultMagic)
	end := strings.IndexAny(rest, " \r\n")
	const shortest = 64
	return found && end >= 0 && len(rest)-end > shortest && strings.Trim(rest[end:], "0123456789abcdefABCDEF"+blanks) == ""
}

func isAgeValue(text string) bool {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/="
	rest, found := strings.CutPrefix(strings.Trim(text, blanks), ageValueMagic)
	return found && strings.Trim(rest, alphabet+"\r\n") == ""
}

var sopsValue = lazy.Regexp(`^ENC\[AES256_GCM,data:[\w+/=]*,iv:[\w+/=]+,tag:[\w+/=]+,type:\w+\]$`)

func isSopsValue(text string) bool {
	return strings.HasPrefix(text, "ENC[") && sopsValue().MatchString(text)
}
