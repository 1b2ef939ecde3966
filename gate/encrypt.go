package gate

import "github.com/vargate/vargate/gate/internal/ansible/secret"

// Encrypt turns a secret into a one-line "age:" value that fits a form field.
// Each recipient is an age public key, whose private key can open it.
func Encrypt(plain []byte, recipients []string) (string, error) {
	return secret.Encrypt(plain, recipients)
}
