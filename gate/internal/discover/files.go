package discover

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Real resolves the linked folders of a path, so that a file which has two ways to it is one file.
func (a *Repo) Real(path string) string {
	dir, name := filepath.Split(path)
	resolved, known := a.realDirs[dir]
	if !known {
		if resolved = a.Workspace.Real(dir) + "/"; !repo.Within(a.Workspace.Root, filepath.Clean(resolved)) {
			resolved = dir
		}
		a.realDirs[dir] = resolved
	}
	if resolved == dir {
		return path
	}
	return resolved + name
}

// Owns reports whether a place is in a file that the owner wrote, as against one that is installed beside them.
func (a *Repo) Owns(pos source.Pos) bool {
	return pos.FileName() != "" && a.Own[a.Real(pos.File.Path)]
}

// Place is source.PlaceOf by the file's real name.
func (a *Repo) Place(pos source.Pos) source.Place {
	place := source.PlaceOf(pos)
	if place.File != "" && a.Real(pos.File.Path) != pos.File.Path {
		place.File = a.Workspace.File(a.Real(pos.File.Path)).Name
	}
	return place
}

// RealName is Real for a file as reports name it.
func (a *Repo) RealName(name string) string {
	if !filepath.IsLocal(name) {
		return name
	}
	return a.Workspace.File(a.Real(filepath.Join(a.Workspace.Root, name))).Name
}

// PassesThrough reports whether a folder between dir and the file at path has one of the names.
func PassesThrough(dir, path string, names ...string) bool {
	for folder := range strings.SplitSeq(strings.TrimPrefix(filepath.Dir(path), dir), "/") {
		if slices.Contains(names, folder) {
			return true
		}
	}
	return false
}

// upFrom lists dir and the folders above it, as far as the repo's root.
func (a *Repo) upFrom(dir string) []string {
	dirs := []string{dir}
	for dir != a.Workspace.Root && repo.Within(a.Workspace.Root, dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func isYAML(path string) bool {
	return strings.HasSuffix(path, ".yml") || strings.HasSuffix(path, ".yaml")
}
