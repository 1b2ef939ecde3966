package audit

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// findInvocations keeps the commands that are written in, run from or aimed at the working folder.
func (a *auditor) findInvocations() {
	found, err := pipeline.Scan(a.ws, a.everything)
	if err != nil {
		a.unread(nil, err, false)
	}
	isHere := func(path string) bool { return repo.Within(a.ws.Dir, path) }
	for _, invocation := range found {
		playbooks, _ := a.targetsOf(invocation, invocation.Args)
		if isHere(invocation.Pos.File.Path) || isHere(invocation.Dir) || slices.ContainsFunc(playbooks, isHere) {
			a.invocations = append(a.invocations, invocation)
		}
	}
}

// targetsOf returns a command's playbooks and inventory sources. Each is nil unless all of them are files of the repo.
func (a *auditor) targetsOf(invocation pipeline.Invocation, args []string) (playbooks, sources []string) {
	command, err := proposal.ParseCommand(args)
	if err != nil {
		return nil, nil
	}
	return a.pathsOf(invocation, command.Playbooks), a.pathsOf(invocation, command.Values("--inventory"))
}

func (a *auditor) pathsOf(invocation pipeline.Invocation, names []string) []string {
	var paths []string
	for _, name := range names {
		path := a.ws.Join(invocation.Dir, name)
		if !a.ws.Contains(path) || !a.ws.Exists(path) {
			return nil
		}
		paths = append(paths, path)
	}
	return paths
}

func (a *auditor) extraVarsFiles() []string {
	var paths []string
	for _, invocation := range a.invocations {
		command, err := proposal.ParseCommand(invocation.Args)
		if err != nil {
			continue
		}
		for _, given := range command.ExtraVars {
			if name, isFile := strings.CutPrefix(given, "@"); isFile {
				paths = append(paths, a.pathsOf(invocation, []string{name})...)
			}
		}
	}
	return paths
}

func (a *auditor) inspectInvocations() {
	secrets := inspection{a, map[site]bool{}, nil}
	for _, invocation := range a.invocations {
		for _, field := range invocation.FreeText {
			a.found.FreeText = append(a.found.FreeText, a.freeText(invocation, field))
		}
		for _, constant := range invocation.Constants {
			written := constant.Value.Rewrite(func(leaf *value.Value) *value.Value { return leaf.At(invocation.Pos) })
			secrets.findSecrets(constant.Name, constant.Name, constant.Name, written)
		}
		// The gate shows what each override of its own command replaces.
		if !invocation.Gated && len(invocation.Constants) > 0 && !changesNothing(invocation) {
			a.findOverridden(invocation)
		}
	}
}

// changesNothing is true of a lint or a dry run, whose overrides are a fixture.
func changesNothing(invocation pipeline.Invocation) bool {
	command, err := proposal.ParseCommand(invocation.Args)
	return err == nil && slices.ContainsFunc([]string{"--check", "--syntax-check", "--list-tasks", "--list-hosts", "--list-tags"}, command.Has)
}

func (a *auditor) freeText(invocation pipeline.Invocation, field pipeline.FreeText) facts.FreeText {
	found := facts.FreeText{Place: a.place(invocation.Pos), Name: field.Name, Path: field.Via}
	if declared := a.place(field.Pos); len(found.Path) == 0 || found.Path[0].Place != declared {
		found.Path = slices.Concat([]source.Step{{Place: declared, Note: field.Name + " takes any text"}}, field.Via)
	}
	return found
}

// findOverridden sets each constant against the definitions of the highest level that the command's runs have.
func (a *auditor) findOverridden(invocation pipeline.Invocation) {
	own := a.definitionsFor(invocation)
	for _, constant := range invocation.Constants {
		var top value.Level
		for _, d := range own[constant.Name] {
			top = max(top, rankOf(d))
		}
		i := slices.IndexFunc(own[constant.Name], func(d *value.Definition) bool { return rankOf(d) == top && !alike(d.Value, constant.Value) })
		if i >= 0 {
			a.found.Constants = append(a.found.Constants, facts.CommittedOverride{
				Place: a.place(invocation.Pos), Name: constant.Name, Beats: a.variable(own[constant.Name][i]),
			})
		}
	}
}

// rankOf is the level, except that the inventory's rank alike: each of those here wins on some host.
func rankOf(d *value.Definition) value.Level {
	if value.InventoryGroupVars <= d.Level && d.Level <= value.PlaybookHostVarsFile {
		return value.InventoryGroupVars
	}
	return d.Level
}

// definitionsFor has the repo's own definitions of a command's constants, from the runs that it may mean.
func (a *auditor) definitionsFor(invocation pipeline.Invocation) map[string][]*value.Definition {
	own := map[string][]*value.Definition{}
	for _, constant := range invocation.Constants {
		own[constant.Name] = nil
	}
	add := func(d *value.Definition) {
		// A prompt asks for a value, and -e is the way to give it one.
		if _, wanted := own[d.Name]; wanted && d.Level != value.PlayPrompt && a.owns(d.Pos) {
			own[d.Name] = append(own[d.Name], d)
		}
	}
	for _, r := range a.runsOf(invocation) {
		for d := range r.Run.Definitions() {
			add(&d)
		}
		for _, dir := range r.fleet.dirs {
			for _, constant := range invocation.Constants {
				for stack := range stacksOf(r.Run.Inventory.Vars(dir).Column(constant.Name), r.hostsAtStart()) {
					add(stack.Definitions[len(stack.Definitions)-1])
				}
			}
		}
	}
	return own
}

func (a *auditor) runsOf(invocation pipeline.Invocation) []*run {
	playbooks, sources := a.targetsOf(invocation, invocation.Args)
	return slices.DeleteFunc(slices.Clone(a.runs), func(r *run) bool {
		isCovered := func(path string) bool { return r.covers[a.ws.Real(path)] }
		return playbooks != nil && !slices.ContainsFunc(playbooks, isCovered) || sources != nil && !slices.Equal(sources, r.fleet.paths)
	})
}

// hostsAtStart are the selected hosts that no task has added.
func (r *run) hostsAtStart() []inventory.HostID {
	return slices.DeleteFunc(slices.Clone(r.Hosts.IDs()), func(host inventory.HostID) bool { return int(host) >= r.Run.Inventory.Size() })
}
