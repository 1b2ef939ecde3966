package playbook

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Requirements has the paths of the repo's Galaxy requirements files, by their names, and of its list of submodules.
func (p *Project) Requirements() []string {
	paths, _ := p.folders.get("requirements", func() (paths []string, _ error) {
		ws := p.Docs.Workspace
		for _, path := range p.yamlFiles() {
			if name := filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path); strings.Contains(name, "requirements") || strings.Contains(filepath.Base(path), "galaxy") {
				paths = append(paths, path)
			}
		}
		slices.SortStableFunc(paths, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
		if submodules := ws.Root + "/.gitmodules"; ws.IsFile(submodules) {
			paths = append(paths, submodules)
		}
		return paths, nil
	})
	return paths
}

// MayInstall reports whether the repo shows any sign of installing a role or a playbook which is missing.
func (p *Project) MayInstall(name string) bool {
	return len(p.Requirements()) > 0 || p.Installer(name) != ""
}

// Installer is the list of requirements or submodules that may install it, or "" if the repo has none. One that names it comes first.
func (p *Project) Installer(name string) string {
	found, _ := p.installers.get(name, func() (string, error) {
		wanted, named := name, p.Requirements()
		if words := strings.Split(name, "."); len(words) > 2 {
			wanted = words[0] + "." + words[1]
		}
		if len(named) == 0 {
			return p.firstListing(p.yamlFiles(), wanted), nil
		}
		return cmp.Or(p.firstListing(named, wanted), p.firstListing(named, "")), nil
	})
	return found
}

// firstListing is the first of the files that lists things to install, and holds the text.
func (p *Project) firstListing(paths []string, text string) string {
	for _, path := range paths {
		// Which file it is does not decide the run, so it stays out of the digest.
		file, data, err := p.Docs.Workspace.ReadPrivate(path)
		if err != nil || !bytes.Contains(data, []byte(text)) {
			continue
		}
		if content, err := value.Parse(file, data, value.ParseOptions{}); filepath.Base(path) == ".gitmodules" || err == nil && listsRequirements(content) {
			return path
		}
	}
	return ""
}

var requirementKeys = lazy.Set("src name version scm source type signatures include")

func listsRequirements(content *value.Value) bool {
	entries := content.Items
	if content.Kind == value.Map {
		entries = slices.Concat(AsList(content.Get("roles")), AsList(content.Get("collections")))
	}
	isOther := func(pair value.Entry) bool { return !requirementKeys()[pair.Key.Text] }
	return len(entries) > 0 && !slices.ContainsFunc(entries, func(entry *value.Value) bool { return slices.ContainsFunc(entry.Entries(), isOther) })
}

func (p *Project) yamlFiles() []string {
	paths, _ := p.folders.get("yaml", func() (paths []string, _ error) {
		ws := p.Docs.Workspace
		holdsOwnFiles := func(name string) bool {
			return !slices.Contains([]string{".git", "node_modules", "site-packages", "ansible_collections", "host_vars", "group_vars", "tasks"}, name)
		}
		for path, entry := range ws.Tree(ws.Root, holdsOwnFiles) {
			if extension := filepath.Ext(path); !entry.Type.IsDir() && (extension == ".yml" || extension == ".yaml") {
				paths = append(paths, path)
			}
		}
		return paths, nil
	})
	return paths
}
