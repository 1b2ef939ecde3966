package source

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Workspace is where a command runs: its folder, its repo and its environment.
// It is safe for concurrent use.
type Workspace struct {
	// Dir is the working folder and Root the repo. Both are absolute, with symlinks resolved.
	Dir, Root string
	Env       map[string]string
	// InGit says that Root is a git work tree.
	InGit bool

	ledger ledger
}

// Open makes the workspace for dir. The repo is the enclosing git work tree, else dir itself.
func Open(dir string, env map[string]string) (*Workspace, error) {
	absolute, err := filepath.Abs(dir)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if err != nil || !IsDir(absolute) {
		return nil, fmt.Errorf("%s: no such folder", dir)
	}
	w := &Workspace{Dir: absolute, Root: absolute, Env: env}
	for folder := absolute; !w.InGit; folder = filepath.Dir(folder) {
		if _, err := os.Lstat(filepath.Join(folder, ".git")); err == nil {
			w.Root, w.InGit = folder, true
		} else if folder == filepath.Dir(folder) {
			break
		}
	}
	return w, nil
}

// Abs makes path absolute from the working folder.
func (w *Workspace) Abs(path string) string { return Join(w.Dir, path) }

// Join makes path absolute from dir. A ".." is applied after the symlinks before it, as the system does.
func Join(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	if strings.Contains(path, "..") {
		return Real(path)
	}
	return filepath.Clean(path)
}

// Real resolves the symlinks of an absolute path, whose end need not exist.
func Real(path string) string { return realPath(path, 40) }

func realPath(path string, linksLeft int) string {
	resolved := "/"
	names := strings.Split(path, "/")
	for i, name := range names {
		next := filepath.Join(resolved, name)
		if target, err := os.Readlink(next); err == nil && linksLeft > 0 {
			if !filepath.IsAbs(target) {
				target = resolved + "/" + target
			}
			return realPath(target+"/"+strings.Join(names[i+1:], "/"), linksLeft-1)
		}
		resolved = next
	}
	return resolved
}

// Within reports whether the clean path is dir or lies under it.
func Within(dir, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

// Contains reports whether path leads into the repo. Symlinks are followed, and .git is outside.
func (w *Workspace) Contains(path string) bool {
	resolved := Real(w.Abs(path))
	// The case is folded because .GIT is the same folder on macOS.
	return Within(w.Root, resolved) && !strings.Contains(strings.ToLower(resolved[len(w.Root):])+"/", "/.git/")
}

// File names the file at path without reading it.
func (w *Workspace) File(path string) *File {
	path = w.Abs(path)
	name, inside := strings.CutPrefix(path, w.Root+"/")
	if !inside {
		if relative, err := filepath.Rel(w.Root, path); err == nil && !strings.HasPrefix(relative, "../../") {
			name = relative
		}
	}
	return &File{Path: path, Name: name}
}

// IsDir reports whether path leads to a folder.
func IsDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsFile reports whether path leads to something other than a folder.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// Exists reports whether path leads to anything.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func describe(file *File, err error) error { return fmt.Errorf("%s: %w", file.Name, err) }
