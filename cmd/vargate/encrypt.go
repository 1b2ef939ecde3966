package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vargate/vargate/gate"
)

// maxSecretSize is far more than a form field takes.
const maxSecretSize = 1 << 20

func init() { commands = append(commands, (*app).encryptCommand) }

func (a *app) encryptCommand() *cobra.Command {
	var recipients []string
	cmd := &cobra.Command{
		Use:   "encrypt -r RECIPIENT",
		Short: "Turn a secret on standard input into a one-line age: value",
		Long: `Encrypt a secret to an age public key, as a value that fits a form field or a -e.
On a terminal it asks for the secret and does not echo it. A one-line secret loses its line end.`,
		Example: `  vargate encrypt -r "$(cat deploy.age.pub)"
  vargate encrypt -r "$(cat deploy.age.pub)" < tls.key`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if len(recipients) == 0 {
				return usageError(cmd, "give the public key to encrypt to with -r")
			}
			return a.encrypt(recipients)
		},
	}
	cmd.Flags().StringArrayVarP(&recipients, "recipient", "r", nil, "age public `KEY` (age1...); may be repeated")
	return cmd
}

func (a *app) encrypt(recipients []string) error {
	plain, err := a.readSecret()
	switch {
	case err != nil:
		return err
	case len(plain) == 0:
		return errors.New("the secret on standard input is empty")
	case len(plain) > maxSecretSize:
		return fmt.Errorf("the secret is past the limit of %d bytes. Encrypt a file that large with age itself", maxSecretSize)
	}
	value, err := gate.Encrypt(plain, recipients)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(a.stdout, value)
	return err
}

func (a *app) readSecret() ([]byte, error) {
	if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		fmt.Fprint(a.stderr, "Secret: ")
		defer fmt.Fprintln(a.stderr)
		return term.ReadPassword(int(file.Fd()))
	}
	plain, err := io.ReadAll(io.LimitReader(a.stdin, maxSecretSize+1))
	// The line end that echo adds is no part of a password. That of a key file is part of the key.
	if line, rest, found := bytes.Cut(plain, []byte("\n")); found && len(rest) == 0 {
		plain = bytes.TrimSuffix(line, []byte("\r"))
	}
	return plain, err
}
