package approval

import (
	"maps"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

// uncovered are the options that say only how this machine gets its credentials, or how much is printed.
var uncovered = []string{
	"--verbose", "--private-key", "--vault-id", "--vault-password-file", "--ask-vault-password",
	"--connection-password-file", "--ask-pass", "--become-password-file", "--ask-become-pass",
}

func (r *record) command(ws *repo.Workspace, command *proposal.Command) {
	r.about("the working folder").add("folder", pathName(ws, "."))
	r.about("the list of playbooks").add("playbooks", each(command.Playbooks, func(path string) string { return pathName(ws, path) })...)
	given := map[string][]string{}
	for _, option := range command.Options {
		if !slices.Contains(uncovered, option.Name) {
			given[option.Name] = append(given[option.Name], option.Value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		r.about("the option "+name).add(name, normalOption(ws, name, given[name])...)
	}
}

func (r *record) waivers(waivers []evidence.Waiver) {
	for _, waiver := range waivers {
		r.about("the waiver of "+waiver.Rule).add("waiver", waiver.Rule, waiver.Variable, waiver.Reason)
	}
}

// normalOption drops what Ansible does not care about from the values of one option.
func normalOption(ws *repo.Workspace, name string, values []string) []string {
	last := values[len(values)-1]
	switch name {
	case "--inventory":
		return inventoryNames(ws, values)
	case "--module-path":
		return each(strings.Split(strings.Join(values, ":"), ":"), func(path string) string { return pathName(ws, settings.Expand(ws, path)) })
	case "--playbook-dir":
		return []string{pathName(ws, last)}
	case "--tags", "--skip-tags":
		return tagSet(strings.Split(strings.Join(values, ","), ","))
	case "--limit":
		return each(strings.Split(last, ","), func(term string) string {
			if path, isFile := limitFile(term); isFile {
				return "@" + pathName(ws, path)
			}
			return term
		})
	case "--ssh-common-args", "--ssh-extra-args", "--sftp-extra-args", "--scp-extra-args":
		return []string{secret.Redact(last)}
	}
	return []string{last}
}

func inventoryNames(ws *repo.Workspace, sources []string) []string {
	return each(sources, func(text string) string {
		if isHostList := strings.Contains(text, ",") && !ws.Exists(ws.Abs(text)); isHostList {
			return "hosts " + text
		}
		return pathName(ws, settings.Expand(ws, text))
	})
}

func limitFile(term string) (string, bool) { return strings.CutPrefix(strings.TrimSpace(term), "@") }

func tagSet(tags []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(each(tags, strings.TrimSpace))))
}

func each(texts []string, change func(string) string) []string {
	changed := make([]string, len(texts))
	for i, text := range texts {
		changed[i] = change(text)
	}
	return changed
}
