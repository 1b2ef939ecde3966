// Package scaffold drafts a first .vargate.yml from the commands that a repo already runs.
// The draft only ever makes the gate stricter: a line that would clear a denial is written as a comment.
package scaffold

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/repo"
)

// longestName is well short of what YAML allows a key.
const longestName = 128

// Draft is a config that is yet to be written.
type Draft struct {
	ws       *repo.Workspace
	commands []pipeline.Invocation
	// keys are in order of name.
	keys []*key
	// open has the commands whose keys are not all known.
	open []*pipeline.Invocation
}

// key is an extra var with all its uses.
type key struct {
	name string
	uses []use
	// playbook is the only one that it is used with, where the commands have several.
	playbook string
	secret   bool
	// rule is one that vetting the key would clear.
	rule string
	// landings are where its text went in the trials, and replaced has the repo's own values for it.
	landings []evidence.Landing
	replaced []string
	// untried says that some command with the key could not be judged.
	untried bool
}

type use struct {
	pipeline.Var
	command *pipeline.Invocation
}

// New drafts the config for the workspace's folder.
func New(ws *repo.Workspace, commands []pipeline.Invocation, judge Judge) *Draft {
	d := &Draft{ws: ws, commands: commands}
	d.collect()
	d.groupByPlaybook()
	d.try(judge)
	return d
}

// Keys counts the extra vars that the draft lists.
func (d *Draft) Keys() int { return len(d.keys) }

// collect gathers the uses of each key, and the commands whose keys are not all known.
func (d *Draft) collect() {
	keys := map[string]*key{}
	for i := range d.commands {
		command := &d.commands[i]
		open := command.Open
		for _, v := range command.Vars {
			switch {
			case v.Name == "_raw_params":
			case len(v.Name) > longestName || secret.Redact(v.Name) != v.Name:
				open = true
			default:
				if keys[v.Name] == nil {
					keys[v.Name] = &key{name: v.Name, secret: secret.Name(v.Name) && v.Values == nil}
				}
				k := keys[v.Name]
				k.uses, k.secret = append(k.uses, use{v, command}), k.secret || v.Secret
			}
		}
		if open {
			d.open = append(d.open, command)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		d.keys = append(d.keys, keys[name])
	}
}

// groupByPlaybook gives a key to a playbook if no other is run with it.
func (d *Draft) groupByPlaybook() {
	playbooks := map[string]bool{}
	for i := range d.commands {
		playbooks[d.onlyPlaybook(&d.commands[i])] = true
	}
	if len(playbooks) < 2 {
		return
	}
	for _, k := range d.keys {
		first := d.onlyPlaybook(k.uses[0].command)
		if !slices.ContainsFunc(k.uses, func(u use) bool { return d.onlyPlaybook(u.command) != first }) {
			k.playbook = first
		}
	}
}

// onlyPlaybook is the command's playbook as the config would name it, if it has one that can be named.
func (d *Draft) onlyPlaybook(command *pipeline.Invocation) string {
	if len(command.Playbooks) != 1 {
		return ""
	}
	path := d.ws.Join(command.Dir, command.Playbooks[0])
	name, err := filepath.Rel(d.ws.Dir, path)
	if err != nil || !repo.Within(d.ws.Dir, path) || !d.ws.IsFile(path) || strings.ContainsAny(name, `*?[]{}\`) || len(name) > longestName {
		return ""
	}
	return name
}
