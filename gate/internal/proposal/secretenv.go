package proposal

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

func (r *reader) secretEnv(specs []string, dryRun bool) error {
	pos := source.Pos{File: &source.File{Name: "--secret-env"}}
	for _, spec := range specs {
		name, envName, hasEnv := strings.Cut(spec, "=")
		if !isIdentifier(name) || hasEnv && !isIdentifier(envName) {
			return errors.New("--secret-env takes VAR=ENVNAME: the name of an extra var, then that of an environment variable, without a $")
		}
		if hasEnv {
			r.SecretEnvNames = append(r.SecretEnvNames, envName)
		}
		origin := &value.Origin{Kind: value.FromOverride, Name: name, Secret: true, Pos: pos}
		o := r.add(name, pos)
		o.Protection, o.Origins = "env", []*value.Origin{origin}
		o.Value = value.NewUnknown(value.NoKey.Because("a secret that only the real run is given"), value.MarkOf(origin)).At(pos)
		if !hasEnv || dryRun {
			continue
		}
		text, err := environmentSecret(r.docs.Workspace, envName)
		if err != nil {
			return fmt.Errorf("--secret-env %s: %w", name, err)
		}
		o.Value = &value.Value{Kind: value.String, Text: text, Unsafe: true, Marks: value.MarkOf(origin), Pos: pos}
		origin.Scalar = o.Value
	}
	return nil
}

func environmentSecret(ws *repo.Workspace, envName string) (string, error) {
	switch text, set := ws.Env[envName]; {
	case !set && secret.Name(envName) && strings.Trim(envName, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") == "":
		return "", fmt.Errorf("the environment variable %s is not set; for a dry run, leave out =%[1]s", envName)
	case !set:
		// What does not read as the name of a secret may be the secret itself.
		return "", errors.New(`its environment variable is not set. After "=", give the variable's name and not its value; for a dry run, leave that part out`)
	case text == "":
		// This is how CI systems pass a secret that does not exist.
		return "", fmt.Errorf("the environment variable %s is empty", envName)
	case !utf8.ValidString(text):
		return "", fmt.Errorf("the environment variable %s is not UTF-8 text", envName)
	default:
		return text, nil
	}
}
