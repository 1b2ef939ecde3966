// Package policy reads .vargate.yml and custom policies, and has Rego judge the evidence.
package policy

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"

	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// ConfigName is the file that is looked for, from the working folder up to the repo's root.
const ConfigName = ".vargate.yml"

// Source says where config and custom policies come from.
type Source struct {
	// Config replaces .vargate.yml, and PolicyDirs add to its policies.
	Config     string
	PolicyDirs []string
	// Ref is the git ref that both are read from, in place of the work tree.
	Ref string
}

// Config is .vargate.yml with the custom policies. It is immutable once loaded.
type Config struct {
	// Mode is "enforce" or "warn".
	Mode string
	// Ansible is the version of ansible-core that runs the repo, or "".
	Ansible    string
	Protective struct{ Roles, Tags []string }

	workspace *repo.Workspace
	// revision is the commit of --policy-ref, or nil.
	revision *repo.Workspace
	// base is the folder that the config's paths start from.
	base string

	lists        []allowList
	trusted      []glob
	options      []acceptedOption
	optionFields map[string]entry
	waivable     []string
	severity     map[string]string
	exceptions   []exception
	policyDirs   []policyDir
	// mentions has each use of a rule's id, to be checked once the custom rules are known.
	mentions []mention

	custom, customTests []policyFile
	sums                map[string]repo.Sum
}

type exception struct {
	rule, variable, reason, expires string
	file                            *glob
}

type mention struct {
	rule string
	pos  source.Pos
}

// LoadConfig reads the config and parses the custom policies. No config is needed.
func LoadConfig(ws *repo.Workspace, from Source) (*Config, error) {
	c := &Config{Mode: "enforce", workspace: ws, base: ws.Dir, severity: map[string]string{}, sums: map[string]repo.Sum{}}
	if from.Ref != "" {
		var err error
		if c.revision, err = ws.At(from.Ref); err != nil {
			return nil, fmt.Errorf("--policy-ref: %w", err)
		}
	}
	if err := c.readConfig(from.Config); err != nil {
		return nil, err
	}
	for _, dir := range from.PolicyDirs {
		c.policyDirs = append(c.policyDirs, policyDir{path: c.locate(ws.Dir, dir)})
	}
	if err := c.readPolicies(); err != nil {
		return nil, err
	}
	if err := c.checkMentions(); err != nil {
		return nil, err
	}
	return c, nil
}

// Sums returns the sums of the config and of each custom policy, by name.
func (c *Config) Sums() map[string]repo.Sum { return maps.Clone(c.sums) }

// ReadFile reads a file from where the config comes from.
func (c *Config) ReadFile(name string) ([]byte, error) {
	path := c.locate(c.workspace.Dir, name)
	return c.tree(path).read(path)
}

func (c *Config) readConfig(given string) error {
	path, data, err := c.findConfig(given)
	if err != nil || path == "" {
		return err
	}
	file := c.file(path)
	c.record(file, filepath.Dir(path), data)
	c.base = filepath.Dir(path)
	return configParser{c, file}.parse(data)
}

func (c *Config) findConfig(given string) (path string, data []byte, err error) {
	if given != "" {
		path = c.locate(c.workspace.Dir, given)
		data, err = c.tree(path).read(path)
		return path, data, err
	}
	for dir := c.workspace.Dir; ; dir = filepath.Dir(dir) {
		path = filepath.Join(dir, ConfigName)
		if data, err = c.tree(path).read(path); !errors.Is(err, fs.ErrNotExist) {
			return path, data, err
		}
		// Passing over the other spelling would switch the allow list off in silence.
		other := filepath.Join(dir, ".vargate.yaml")
		if _, err := c.tree(other).read(other); err == nil {
			return "", nil, source.Errorf(source.Pos{File: c.file(other)}, "this file is not read; rename it to %s", ConfigName)
		}
		if dir == c.workspace.Root {
			return "", nil, nil
		}
	}
}

// locate makes a path absolute. It follows no symlink inside the repo, where a branch could have put one.
func (c *Config) locate(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if path = filepath.Clean(path); c.inRepo(path) {
		return path
	}
	if resolved := c.workspace.Real(path); c.inRepo(resolved) {
		return resolved
	}
	return path
}

func (c *Config) inRepo(path string) bool { return repo.Within(c.workspace.Root, path) }

func (c *Config) file(path string) *source.File { return c.workspace.File(path) }

// globBase is the folder that the config's globs start from. They always name files of the repo.
func (c *Config) globBase() string {
	if c.inRepo(c.base) {
		return c.base
	}
	return c.workspace.Root
}

// record enters a file in the sums. One outside the repo is named from dir, whose path differs between machines.
func (c *Config) record(file *source.File, dir string, data []byte) {
	name := file.Name
	if !c.inRepo(file.Path) {
		name = "(outside)" + file.Path[len(dir):]
		for _, taken := c.sums[name]; taken; _, taken = c.sums[name] {
			name += "+"
		}
	}
	c.sums[name] = sha256.Sum256(data)
}
