package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// trust tells which files trusted_files covers, and asks git once for each.
type trust struct {
	config   *Config
	revision *repo.Workspace
	verdicts map[string]bool
}

// resolve follows the symlinks in a name from the repo's root. It is "" for what lies outside.
func (c *Config) resolve(name string) string {
	path := c.workspace.Real(c.workspace.Join(c.workspace.Root, name))
	if name == "" || !c.workspace.Contains(path) {
		return ""
	}
	return c.file(path).Name
}

func (c *Config) listsAsTrusted(name string) bool {
	return slices.ContainsFunc(c.trusted, func(g glob) bool { return g.matches(c.resolve(name)) })
}

func (t *trust) covers(name string) (bool, error) {
	if name == "" {
		return false, nil
	}
	trusted, known := t.verdicts[name]
	if known {
		return trusted, nil
	}
	if trusted = t.config.listsAsTrusted(name); trusted && t.config.workspace.InGit {
		var err error
		if trusted, err = t.unchanged(t.config.workspace.Join(t.config.workspace.Root, t.config.resolve(name))); err != nil {
			return false, fmt.Errorf("trusted_files: %w", err)
		}
	}
	t.verdicts[name] = trusted
	return trusted, nil
}

func (t *trust) unchanged(path string) (bool, error) {
	if t.revision == nil {
		head, err := t.config.workspace.At("HEAD")
		if errors.Is(err, repo.ErrNoSuchRef) {
			return false, nil
		}
		if err != nil {
			return false, err
		}
		t.revision = head
	}
	holder, err := t.revision.Holding(path)
	if errors.Is(err, repo.ErrNoSuchRef) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	committed, err := tree{holder}.read(path)
	if _, irregular := errors.AsType[*source.Error](err); irregular || errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	_, current, err := t.config.workspace.ReadPrivate(path)
	// A checkout may turn line ends into CRLF, which YAML and JSON read alike.
	return err == nil && bytes.Equal(withLF(current), withLF(committed)), err
}

func withLF(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")) }
