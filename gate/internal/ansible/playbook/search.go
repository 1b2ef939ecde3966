package playbook

import (
	"path/filepath"
	"strings"

	"github.com/vargate/vargate/gate/internal/repo"
)

// RoleSearch is where a role's name is looked for.
type RoleSearch struct {
	PlaybookDir string
	// Collections are tried first for a short name.
	Collections []string
	// Beside is the folder that holds the role which depends on this one, if any does.
	Beside string
}

// RoleDirs returns the folders that hold roles outside collections, in the order of search.
func (p *Project) RoleDirs(search RoleSearch) []string {
	dirs := append([]string{search.PlaybookDir + "/roles"}, p.Docs.Settings.RolesPath...)
	if search.Beside != "" {
		dirs = append(dirs, search.Beside)
	}
	return append(dirs, search.PlaybookDir, p.Docs.Workspace.Dir)
}

// FindRole returns a role's folder, and its collection if it is in one. The folder is empty if there is no such role.
func (p *Project) FindRole(name string, search RoleSearch) (dir, collection string) {
	key := strings.Join(append([]string{name, search.PlaybookDir, search.Beside}, search.Collections...), "\x00")
	found, _ := p.roleDirs.get(key, func() (found [2]string, _ error) {
		found[0], found[1] = p.findRole(name, search)
		return found, nil
	})
	return found[0], found[1]
}

func (p *Project) findRole(name string, search RoleSearch) (dir, collection string) {
	candidates := []string{name}
	if !strings.Contains(name, ".") {
		candidates = nil
		for _, collection := range search.Collections {
			candidates = append(candidates, collection+"."+name)
		}
	}
	for _, candidate := range candidates {
		if dir, collection := p.inCollection(candidate, "roles", search.PlaybookDir, p.Docs.Workspace.IsDir); dir != "" {
			return dir, collection
		}
	}
	for _, parent := range p.RoleDirs(search) {
		if dir := p.Docs.Workspace.Join(parent, name); p.Docs.Workspace.IsDir(dir) {
			return dir, ""
		}
	}
	return "", ""
}

// FindPlaybook returns the path of a playbook, which may be in a collection, or "" if there is none.
func (p *Project) FindPlaybook(name, dir string) string {
	for _, extension := range []string{".yml", ".yaml"} {
		path, _ := p.inCollection(name, "playbooks", dir, func(stem string) bool { return p.Docs.Workspace.IsFile(stem + extension) })
		if path != "" {
			return path + extension
		}
	}
	if path := p.Docs.Workspace.Join(dir, name); p.Docs.Workspace.Exists(path) {
		return path
	}
	return ""
}

// IsCollectionName reports whether name has the form NAMESPACE.COLLECTION.NAME.
func IsCollectionName(name string) bool {
	return strings.Count(name, ".") >= 2 && !strings.Contains(name, "/") && !strings.HasPrefix(name, ".") &&
		!strings.HasSuffix(name, ".yml") && !strings.HasSuffix(name, ".yaml")
}

func (p *Project) inCollection(name, folder, playbookDir string, exists func(string) bool) (path, collection string) {
	if !IsCollectionName(name) {
		return "", ""
	}
	words := strings.Split(name, ".")
	for _, root := range append([]string{playbookDir + "/collections"}, p.Docs.Settings.CollectionsPath...) {
		root = strings.TrimSuffix(root, "/ansible_collections")
		path := filepath.Join(root, "ansible_collections", words[0], words[1], folder, filepath.Join(words[2:]...))
		if exists(path) {
			return path, words[0] + "." + words[1]
		}
	}
	return "", ""
}

// HasRequirements reports whether the repo has a Galaxy requirements file or submodules, so that a missing role may just not be installed yet.
func (p *Project) HasRequirements(playbookDir string) bool {
	return len(p.Requirements(playbookDir)) > 0
}

// Requirements has the paths of those files.
func (p *Project) Requirements(playbookDir string) (paths []string) {
	workspace := p.Docs.Workspace
	if submodules := workspace.Root + "/.gitmodules"; workspace.IsFile(submodules) {
		paths = append(paths, submodules)
	}
	for _, base := range []string{playbookDir, filepath.Dir(playbookDir), workspace.Dir, workspace.Root} {
		if !repo.Within(workspace.Root, base) {
			continue
		}
		for _, folder := range []string{"", "/roles", "/collections", "/meta", "/requirements"} {
			entries, _ := workspace.List(base + folder)
			for _, entry := range entries {
				if isRequirements(folder + "/" + entry.Name) {
					paths = append(paths, base+folder+"/"+entry.Name)
				}
			}
		}
	}
	return paths
}

func isRequirements(path string) bool {
	extension := filepath.Ext(path)
	return (extension == ".yml" || extension == ".yaml") && (strings.Contains(path, "requirements") || strings.Contains(path, "galaxy"))
}
