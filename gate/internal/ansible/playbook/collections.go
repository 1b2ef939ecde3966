package playbook

import (
	"path/filepath"
	"strings"
)

// Started has the folders of the playbooks that a command names by their paths. Ansible looks for collections beside
// those, and not beside the playbooks that they import.
type Started string

// StartedIn is the Started of some folders.
func StartedIn(dirs ...string) Started { return Started(strings.Join(dirs, "\x00")) }

// collectionRoots are the folders that may hold ansible_collections, in the order of search.
func (p *Project) collectionRoots(started Started) (roots []string) {
	for dir := range strings.SplitSeq(string(started), "\x00") {
		if dir != "" {
			roots = append(roots, dir+"/collections")
		}
	}
	return append(roots, p.Docs.Settings.CollectionsPath...)
}

// collectionDir is the folder of a collection. The first root that has it hides all of it in later ones.
func (p *Project) collectionDir(namespace, name string, started Started) string {
	for _, root := range p.collectionRoots(started) {
		if dir := filepath.Join(strings.TrimSuffix(root, "/ansible_collections"), "ansible_collections", namespace, name); p.Docs.Workspace.IsDir(dir) {
			return dir
		}
	}
	return ""
}

// IsCollectionName reports whether name has the form NAMESPACE.COLLECTION.NAME.
func IsCollectionName(name string) bool {
	return strings.Count(withoutExtension(name), ".") >= 2 && !strings.Contains(name, "/") && !strings.HasPrefix(name, ".")
}

func withoutExtension(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, ".yml"), ".yaml")
}

func (p *Project) inCollection(name, folder string, started Started, exists func(string) bool) (path, collection string) {
	if !IsCollectionName(name) {
		return "", ""
	}
	words := strings.Split(name, ".")
	if dir := p.collectionDir(words[0], words[1], started); dir != "" {
		if path := filepath.Join(dir, folder, filepath.Join(words[2:]...)); exists(path) {
			return path, words[0] + "." + words[1]
		}
	}
	return "", ""
}

// FindPlaybook returns the path of a playbook that is named from dir, or "" if there is none.
func (p *Project) FindPlaybook(name, dir string) string {
	path, _ := p.LocatePlaybook(name, dir, StartedIn(dir))
	return path
}

// LocatePlaybook is FindPlaybook within a run. It also returns the collection that the playbook is in, if any.
func (p *Project) LocatePlaybook(name, dir string, started Started) (path, collection string) {
	ws, stem := p.Docs.Workspace, withoutExtension(name)
	for _, extension := range []string{".yml", ".yaml"} {
		if path, collection := p.inCollection(stem, "playbooks", started, func(path string) bool { return ws.IsFile(path + extension) }); path != "" {
			return path + extension, collection
		}
	}
	if path = ws.Join(dir, name); !ws.Exists(path) {
		return "", ""
	}
	if at := strings.LastIndex(path, "/ansible_collections/"); at >= 0 {
		words := strings.Split(path[at+1:], "/")
		if len(words) > 3 && strings.HasPrefix(path, p.collectionDir(words[1], words[2], started)+"/"+words[3]) {
			collection = words[1] + "." + words[2]
		}
	}
	return path, collection
}
