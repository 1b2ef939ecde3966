package playbook

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// RoleEntry is one entry of a play's roles, or of a role's dependencies.
type RoleEntry struct {
	// Task stands for the role's tasks where the role cannot be read.
	Task
	Role   *value.Value
	Params *value.Mapping
}

// Role is a role's folder and its meta file.
type Role struct {
	Dir             string
	Dependencies    []*RoleEntry
	Collections     []string
	AllowDuplicates bool
}

func newRoleEntries(written *value.Value) ([]*RoleEntry, error) {
	var entries []*RoleEntry
	for _, item := range AsList(written) {
		entry := &RoleEntry{Role: item, Params: value.NewMapping(0)}
		keywords := value.NewMapping(0)
		for _, pair := range item.Entries() {
			if key := pair.Key.Str(); key == "role" || catalogue.IsKeywordOf("role", key) {
				keywords.Set(pair.Key, pair.Value)
			} else {
				entry.Params.Set(pair.Key, pair.Value)
			}
		}
		for _, key := range []string{"src", "name", "role"} {
			if name := item.Get(key); name != nil {
				entry.Role = name
			}
		}
		if entry.Role.Kind != value.String && entry.Role.Kind != value.Int {
			return nil, source.Errorf(item.Pos, "the entry names no role")
		}
		var err error
		if entry.Node, err = NewNode(item, keywords); err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// Role returns the role in dir.
func (p *Project) Role(dir string) (*Role, error) {
	return p.roles.get(dir, func() (*Role, error) {
		role := &Role{Dir: dir}
		files, err := p.RoleFiles(dir, "meta", "")
		if err != nil || len(files) == 0 {
			return role, err
		}
		meta, err := p.Document(files[0])
		if err != nil {
			return nil, err
		}
		for _, collection := range AsList(meta.Get("collections")) {
			role.Collections = append(role.Collections, collection.Str())
		}
		role.AllowDuplicates = meta.Get("allow_duplicates") != nil && meta.Get("allow_duplicates").Truthy()
		if listed := meta.Get("dependencies"); listed != nil && listed.Truthy() {
			role.Dependencies, err = newRoleEntries(listed)
		}
		return role, err
	})
}

var dataExtensions = []string{".yml", ".yaml", ".json", ""}

// RoleFiles returns what a role loads from one of its folders: the file called from, or else main.
// For defaults and vars that may be a folder of files.
func (p *Project) RoleFiles(dir, folder, from string) ([]string, error) {
	return p.roleFiles.get(dir+"\x00"+folder+"\x00"+from, func() ([]string, error) {
		stem, extensions := dir+"/"+folder+"/main", dataExtensions
		if from != "" {
			stem, extensions = p.Docs.Workspace.Join(dir+"/"+folder, from), []string{"", ".yml", ".yaml", ".json"}
		}
		if !slices.Contains(p.Entries(dir), folder) {
			return nil, nil
		}
		for _, extension := range extensions {
			switch mode, err := p.Docs.Workspace.Mode(stem + extension); {
			case err != nil:
			case !mode.IsDir():
				return []string{stem + extension}, nil
			case folder == "defaults" || folder == "vars":
				return p.dataFiles(stem+extension, nil, map[string]int{})
			}
		}
		return nil, nil
	})
}

// dataFiles lists a folder of variables in Ansible's order. above guards against a cycle of links,
// and visits against links that lead to one folder by ever more ways.
func (p *Project) dataFiles(dir string, above []string, visits map[string]int) ([]string, error) {
	resolved := p.Docs.Workspace.Real(dir)
	if slices.Contains(above, resolved) {
		return nil, source.Errorf(source.Pos{File: p.Docs.Workspace.File(dir)}, "a symlink leads back to a folder that holds it")
	}
	if visits[resolved]++; visits[resolved] > source.Nesting.Max {
		return nil, source.Nesting.Exceeded(source.Pos{File: p.Docs.Workspace.File(dir)})
	}
	entries, err := p.Docs.Workspace.List(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, source.Errorf(source.Pos{File: p.Docs.Workspace.File(dir)}, "the folder cannot be listed")
	}
	var files []string
	for _, entry := range entries {
		path, extension := dir+"/"+entry.Name, filepath.Ext(entry.Name)
		switch {
		case strings.HasPrefix(entry.Name, ".") || strings.HasSuffix(entry.Name, "~"):
		case extension == "" && p.Docs.Workspace.IsDir(path):
			inner, err := p.dataFiles(path, append(above, resolved), visits)
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		case slices.Contains(dataExtensions, extension) && p.Docs.Workspace.IsFile(path):
			files = append(files, path)
		}
	}
	return files, nil
}

// IsEmptyRole is true of a role's folder with nothing in it, as that of a submodule is before its checkout.
func (p *Project) IsEmptyRole(dir string) bool {
	return !slices.ContainsFunc(p.Entries(dir), func(name string) bool { return name[0] != '.' })
}
