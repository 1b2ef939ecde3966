package audit

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// ownFiles is the files that the owner wrote, as against those that are installed beside them.
type ownFiles struct {
	ws *repo.Workspace
	// everything has the files of the whole repo, and files those under the working folder.
	everything, files []string
	own               map[string]bool
	realDirs          map[string]string
}

func listRepo(ws *repo.Workspace) (*ownFiles, error) {
	everything, err := ws.OwnFiles()
	r := &ownFiles{ws: ws, everything: everything, own: make(map[string]bool, len(everything)), realDirs: map[string]string{}}
	for _, path := range everything {
		if r.own[path] = true; repo.Within(ws.Dir, path) {
			r.files = append(r.files, path)
		}
	}
	return r, err
}

// real resolves the linked folders of a path, so that a file which has two ways to it is one file.
func (r *ownFiles) real(path string) string {
	dir, name := filepath.Split(path)
	resolved, known := r.realDirs[dir]
	if !known {
		if resolved = r.ws.Real(dir) + "/"; !repo.Within(r.ws.Root, filepath.Clean(resolved)) {
			resolved = dir
		}
		r.realDirs[dir] = resolved
	}
	if resolved == dir {
		return path
	}
	return resolved + name
}

func (r *ownFiles) owns(pos source.Pos) bool {
	return pos.FileName() != "" && r.own[r.real(pos.File.Path)]
}

func (r *ownFiles) place(pos source.Pos) source.Place {
	place := source.PlaceOf(pos)
	if place.File != "" && r.real(pos.File.Path) != pos.File.Path {
		place.File = r.ws.File(r.real(pos.File.Path)).Name
	}
	return place
}

// realName is real for a file as reports name it.
func (r *ownFiles) realName(name string) string {
	if !filepath.IsLocal(name) {
		return name
	}
	return r.ws.File(r.real(filepath.Join(r.ws.Root, name))).Name
}

func (r *ownFiles) variable(d *value.Definition) facts.Variable {
	return facts.Variable{Place: r.place(d.Pos), Name: secret.Redact(d.Name), Level: int(d.Level), LevelName: d.Level.String(), Owner: d.Owner}
}

// site tells one written definition from all others, whichever inventory or walk it was loaded for.
type site struct {
	path, name   string
	line, column int32
}

func (r *ownFiles) siteOf(name string, pos source.Pos) site {
	if pos.FileName() == "" {
		return site{name: name}
	}
	return site{r.real(pos.File.Path), name, pos.Line, pos.Column}
}

// passesThrough reports whether a folder between dir and the file at path has one of the names.
func passesThrough(dir, path string, names ...string) bool {
	for folder := range strings.SplitSeq(strings.TrimPrefix(filepath.Dir(path), dir), "/") {
		if slices.Contains(names, folder) {
			return true
		}
	}
	return false
}

// upFrom lists dir and the folders above it, as far as the repo's root.
func (r *ownFiles) upFrom(dir string) []string {
	dirs := []string{dir}
	for dir != r.ws.Root && repo.Within(r.ws.Root, dir) {
		dir = filepath.Dir(dir)
		dirs = append(dirs, dir)
	}
	return dirs
}

func isYAML(path string) bool {
	return strings.HasSuffix(path, ".yml") || strings.HasSuffix(path, ".yaml")
}
