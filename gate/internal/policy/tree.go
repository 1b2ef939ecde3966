package policy

import (
	"io/fs"
	"strings"

	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// tree is where a config or a policy is read from: the disk, or the commit of --policy-ref. Paths are absolute.
type tree struct{ *repo.Workspace }

// tree returns the ref for what lies in the repo. No branch controls what lies outside.
func (c *Config) tree(path string) tree {
	if c.revision != nil && c.inRepo(path) {
		return tree{c.revision}
	}
	return tree{c.workspace}
}

// read gives an error that matches fs.ErrNotExist for a missing file.
func (t tree) read(path string) ([]byte, error) {
	if mode, err := t.Mode(path); t.Ref() != "" && (t.Real(path) != path || err == nil && !mode.IsRegular()) {
		return nil, t.notRegular(path)
	}
	_, data, err := t.ReadPrivate(path)
	return data, err
}

// regoFiles lists the .rego files at or under path.
func (t tree) regoFiles(path string) ([]string, error) {
	if !t.IsDir(path) {
		if t.Exists(path) && strings.HasSuffix(path, ".rego") {
			return []string{path}, nil
		}
		return nil, nil
	}
	entries, err := t.List(path)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range entries {
		inner := path + "/" + entry.Name
		switch {
		case t.Ref() != "" && !entry.Type.IsDir() && !entry.Type.IsRegular():
			return nil, t.notRegular(inner)
		case entry.Type&fs.ModeSymlink != 0 && t.IsDir(inner):
			return nil, source.Errorf(source.Pos{File: t.File(inner)}, "a link to a folder is not followed; list the folder itself under policies")
		case entry.Type.IsDir():
			deeper, err := t.regoFiles(inner)
			if err != nil {
				return nil, err
			}
			paths = append(paths, deeper...)
		case strings.HasSuffix(entry.Name, ".rego"):
			paths = append(paths, inner)
		}
	}
	return paths, nil
}

func (t tree) notRegular(path string) error {
	return source.Errorf(source.Pos{File: t.File(path)}, "at %s this is a folder, a symlink or a submodule, which is not followed", t.Ref())
}
