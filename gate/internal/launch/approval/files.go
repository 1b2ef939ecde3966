package approval

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/repo"
)

// file is content under a name that is the same on every machine.
type file struct{ name, sum string }

func (r *record) files(files []file) {
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.sum, b.sum)) })
	for _, f := range slices.Compact(files) {
		r.about(subjectOf(f.name)).add("file", f.name, f.sum)
	}
}

// subjectOf puts a name that outsideAnchors has made into words, such as "the inventory outside the repo".
func subjectOf(name string) string {
	anchored, isAnchored := strings.CutPrefix(name, "/")
	if !isAnchored {
		return name
	}
	kind, _, _ := strings.Cut(anchored, " ")
	if _, inner, isInner := strings.Cut(anchored, "/"); isInner {
		return inner + " of the " + kind + " outside the repo"
	}
	return "the " + kind + " outside the repo"
}

// settings records those that change what the gate resolves, wherever they were set.
func (r *record) settings(parts Parts) {
	s := parts.Settings
	r.about("the setting hash_behaviour").add("hash_behaviour merge", strconv.FormatBool(s.MergeHashes))
	r.about("the setting private_role_vars").add("private_role_vars", strconv.FormatBool(s.PrivateRoleVars))
	r.about("the setting inject_facts_as_vars").add("inject_facts_as_vars", strconv.FormatBool(s.InjectFacts))
	r.about("the setting gathering").add("gathering explicit", strconv.FormatBool(s.Gathering == "explicit"))
	r.about("the setting transport").add("transport", s.Transport)
	r.about("the setting precedence").add("precedence", s.Precedence...)
	r.about("the setting of tags to run").add("run tags", tagSet(s.RunTags)...)
	r.about("the setting of tags to skip").add("skip tags", tagSet(s.SkipTags)...)
	if !parts.Proposal.Command.Has("--inventory") {
		r.about("the setting inventory").add("inventory", inventoryNames(parts.Workspace, s.Inventory)...)
	}
	for _, setting := range s.SetOutsideRepo() {
		text := secret.Redact(setting.Text)
		if setting.IsPaths {
			text = strings.Join(each(setting.Paths, func(path string) string { return pathName(parts.Workspace, path) }), ":")
		}
		// A folder outside the repo is the machine's own, like the plugins in it.
		if !setting.IsPaths || slices.ContainsFunc(setting.Paths, parts.Workspace.Contains) {
			r.about("the setting "+setting.Name).add("setting", setting.Name, text)
		}
	}
}

// repoFiles has the files in the repo, and those outside it that the command brings in. The rest
// belong to the machine: its own ansible.cfg, and the roles and collections installed on it.
func repoFiles(parts Parts) []file {
	ws := parts.Workspace
	anchors := outsideAnchors(parts)
	files := make([]file, 0, len(parts.Ledger))
	for name, sum := range parts.Ledger {
		if _, isPolicy := parts.Policy[name]; isPolicy {
			continue
		}
		if isOutside(name) {
			name = outsideName(ws, anchors, name)
		}
		if name != "" {
			files = append(files, file{name, string(sum[:])})
		}
	}
	return files
}

func policyFiles(sums map[string]repo.Sum) (files []file) {
	for name, sum := range sums {
		files = append(files, file{name, string(sum[:])})
	}
	return files
}

// outside stands for a path that leads out of the repo. No path in the repo starts with a slash.
const outside = "/outside"

func isOutside(name string) bool {
	return filepath.IsAbs(name) || name == ".." || strings.HasPrefix(name, "../")
}

// pathName names a path from the repo's root, even if it leads there through a link to the checkout.
func pathName(ws *repo.Workspace, path string) string {
	path = ws.Abs(path)
	if !repo.Within(ws.Root, path) {
		path = ws.Real(path)
	}
	if name, err := filepath.Rel(ws.Root, path); err == nil && !isOutside(name) {
		return name
	}
	return outside
}

// anchor is a file or folder outside the repo that the command names, or that Ansible reads beside one.
type anchor struct{ name, path string }

func outsideAnchors(parts Parts) (anchors []anchor) {
	ws, command := parts.Workspace, parts.Proposal.Command
	add := func(kind string, index int, path string, beside ...string) {
		if path = ws.Abs(path); pathName(ws, path) != outside {
			return
		}
		name := fmt.Sprintf("/%s %d", kind, index)
		for _, spelling := range []string{path, ws.Real(path)} {
			anchors = append(anchors, anchor{name, spelling})
			for _, sibling := range beside {
				anchors = append(anchors, anchor{name + " beside/" + sibling, filepath.Join(filepath.Dir(spelling), sibling)})
			}
		}
	}
	inventories := command.Values("--inventory")
	if len(inventories) == 0 {
		inventories = parts.Settings.Inventory
	}
	for i, path := range inventories {
		add("inventory", i, settings.Expand(ws, path), "group_vars", "host_vars")
	}
	for i, term := range strings.Split(command.Value("--limit"), ",") {
		if path, isFile := limitFile(term); isFile {
			add("limit", i, path)
		}
	}
	for i, path := range command.Playbooks {
		add("playbook", i, path, ".")
	}
	if parts.Snapshot != "" {
		add("snapshot", 0, parts.Snapshot)
	}
	return anchors
}

// outsideName names a file of the ledger from the first anchor that holds it, and is "" if none does.
func outsideName(ws *repo.Workspace, anchors []anchor, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(ws.Root, path)
	}
	for _, a := range anchors {
		if repo.Within(a.path, path) {
			return a.name + path[len(a.path):]
		}
	}
	if name := pathName(ws, path); name != outside {
		return name
	}
	return ""
}
