package playbook

import (
	"strings"
)

// RoleSearch is where a role's name is looked for.
type RoleSearch struct {
	PlaybookDir string
	// Started is where collections are looked for.
	Started Started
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
	key := strings.Join(append([]string{name, search.PlaybookDir, search.Beside, string(search.Started)}, search.Collections...), "\x00")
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
		if dir, collection := p.inCollection(candidate, "roles", search.Started, p.Docs.Workspace.IsDir); dir != "" {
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
