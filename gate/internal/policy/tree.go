package policy

import (
	"io/fs"
	"os"
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

// tree is where config and policies are read from: the disk, or a commit. Paths are absolute.
type tree interface {
	// read gives an error that matches fs.ErrNotExist for a missing file.
	read(path string) ([]byte, error)
	// regoFiles lists the .rego files at or under path.
	regoFiles(path string) ([]string, error)
}

// tree returns the ref for what lies in the repo. No branch controls what lies outside.
func (c *Config) tree(path string) tree {
	if c.revision != nil && c.inRepo(path) {
		return c.revision
	}
	return disk{c.workspace}
}

type disk struct{ workspace *source.Workspace }

func (d disk) read(path string) ([]byte, error) {
	_, data, err := d.workspace.ReadPrivate(path)
	return data, err
}

func (d disk) regoFiles(path string) ([]string, error) {
	if !source.IsDir(path) {
		if source.Exists(path) && strings.HasSuffix(path, ".rego") {
			return []string{path}, nil
		}
		return nil, nil
	}
	var paths []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch full := path + "/" + name; {
		case err != nil:
			return err
		case entry.Type()&fs.ModeSymlink != 0 && source.IsDir(full):
			return source.Errorf(source.Pos{File: d.workspace.File(full)}, "a link to a folder is not followed; list the folder itself under policies")
		case !entry.IsDir() && strings.HasSuffix(name, ".rego"):
			paths = append(paths, full)
		}
		return nil
	})
	return paths, err
}
