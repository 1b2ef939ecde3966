package repo

import (
	"path/filepath"
	"strings"

	"github.com/vargate/vargate/gate/internal/source"
)

// Abs makes path absolute from the working folder.
func (w *Workspace) Abs(path string) string { return w.Join(w.Dir, path) }

// Join makes path absolute from dir. A ".." is applied after the symlinks before it, as the system does.
func (w *Workspace) Join(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	if strings.Contains(path, "..") {
		return w.Real(path)
	}
	return filepath.Clean(path)
}

// Real resolves the symlinks of an absolute path, whose end need not exist.
func (w *Workspace) Real(path string) string {
	const asManyAsLinuxFollows = 40
	at := strings.LastIndexByte(path, '/')
	if at < 0 {
		return w.follow("/", path, asManyAsLinuxFollows)
	}
	return w.resolved.Get(path, func() string { return w.follow(w.Real(path[:at]), path[at+1:], asManyAsLinuxFollows) })
}

// follow resolves a relative path from a folder that is resolved.
func (w *Workspace) follow(resolved, path string, linksLeft int) string {
	names := strings.Split(path, "/")
	for i, name := range names {
		next := filepath.Join(resolved, name)
		if target, err := w.treeOf(next).readLink(next); err == nil && linksLeft > 0 {
			if filepath.IsAbs(target) {
				resolved = "/"
			}
			return w.follow(resolved, target+"/"+strings.Join(names[i+1:], "/"), linksLeft-1)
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
	resolved := w.Real(w.Abs(path))
	// The case is folded because .GIT is the same folder on macOS.
	return Within(w.Root, resolved) && !strings.Contains(strings.ToLower(resolved[len(w.Root):])+"/", "/.git/")
}

// File names the file at path without reading it.
func (w *Workspace) File(path string) *source.File {
	path = w.Abs(path)
	name, inside := strings.CutPrefix(path, w.Root+"/")
	if !inside {
		if relative, err := filepath.Rel(w.Root, path); err == nil && !strings.HasPrefix(relative, "../../") {
			name = relative
		}
	}
	return &source.File{Path: path, Name: name}
}
