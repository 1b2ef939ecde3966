// Package repo is the only package that opens the files that a run is made of. They come from the work tree, or from a git commit.
package repo

import (
	"fmt"
	"io"
	"io/fs"
	"path/filepath"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// Workspace is where a command runs: its folder, its repo and its environment.
// It is safe for concurrent use.
type Workspace struct {
	// Dir is the working folder and Root the repo. Both are absolute, with symlinks resolved.
	Dir, Root string
	Env       map[string]string
	// InGit says that Root is a git work tree.
	InGit bool

	// commit, if set, takes the place of the disk for what lies in the repo.
	commit *commit
	ledger ledger
	// modes and resolved keep what the system has said of each path. A command sees one state of the files.
	modes    lazy.Table[string, found]
	resolved lazy.Table[string, string]
}

// tree is a set of files. Paths are absolute, and only readLink leaves a link at the end unfollowed.
type tree interface {
	stat(path string) (fs.FileMode, error)
	readLink(path string) (string, error)
	list(dir string) ([]Entry, error)
	// read hands use the content of a regular file, with its size.
	read(path string, use func(content io.Reader, size int64) error) error
}

// Open makes the workspace for dir. The repo is the enclosing git work tree, else dir itself.
func Open(dir string, env map[string]string) (*Workspace, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	w := &Workspace{Dir: absolute, Root: absolute, Env: env}
	if err != nil || !w.IsDir(absolute) {
		return nil, fmt.Errorf("%s: no such folder", dir)
	}
	for folder := absolute; !w.InGit; folder = filepath.Dir(folder) {
		if git := filepath.Join(folder, ".git"); w.Exists(git) || w.IsLink(git) {
			w.Root, w.InGit = folder, true
		} else if folder == filepath.Dir(folder) {
			break
		}
	}
	return w, nil
}

// In returns the same repo as seen from another folder, with nothing read yet.
func (w *Workspace) In(dir string) *Workspace {
	return &Workspace{Dir: dir, Root: w.Root, Env: w.Env, InGit: w.InGit, commit: w.commit}
}

// holder returns the tree that has path, and the path to ask it for.
func (w *Workspace) holder(path string) (tree, string) {
	if w.commit == nil {
		return disk{}, path
	}
	path = w.Real(path)
	return w.treeOf(path), path
}

func (w *Workspace) treeOf(path string) tree {
	if w.commit != nil && Within(w.Root, path) && !w.commit.borrows(path) {
		return w.commit
	}
	return disk{}
}
