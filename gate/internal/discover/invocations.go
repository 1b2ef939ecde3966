package discover

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

// findInvocations keeps the commands that are written in, run from or aimed at the working folder.
func (a *Repo) findInvocations() {
	found, err := pipeline.Scan(a.Workspace, a.everything)
	if err != nil {
		a.fault(nil, err, false)
	}
	isHere := func(path string) bool { return repo.Within(a.Workspace.Dir, path) }
	for _, invocation := range found {
		playbooks, _ := a.targetsOf(invocation, invocation.Args)
		if isHere(invocation.Pos.File.Path) || isHere(invocation.Dir) || slices.ContainsFunc(playbooks, isHere) {
			a.Invocations = append(a.Invocations, invocation)
		}
	}
}

// targetsOf returns a command's playbooks and inventory sources. Each is nil unless all of them are files of the repo.
func (a *Repo) targetsOf(invocation pipeline.Invocation, args []string) (playbooks, sources []string) {
	command, err := proposal.ParseCommand(args)
	if err != nil {
		return nil, nil
	}
	return a.pathsOf(invocation, command.Playbooks), a.pathsOf(invocation, command.Values("--inventory"))
}

func (a *Repo) pathsOf(invocation pipeline.Invocation, names []string) []string {
	var paths []string
	for _, name := range names {
		path := a.Workspace.Join(invocation.Dir, name)
		if !a.Workspace.Contains(path) || !a.Workspace.Exists(path) {
			return nil
		}
		paths = append(paths, path)
	}
	return paths
}

func (a *Repo) extraVarsFiles() []string {
	var paths []string
	for _, invocation := range a.Invocations {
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

// RunsOf returns the runs that a command may mean.
func (a *Repo) RunsOf(invocation pipeline.Invocation) []*Run {
	playbooks, sources := a.targetsOf(invocation, invocation.Args)
	for i, path := range playbooks {
		playbooks[i] = a.Workspace.Real(path)
	}
	return slices.DeleteFunc(slices.Clone(a.Runs), func(r *Run) bool {
		isCovered := func(path string) bool { return r.covers[path] }
		return playbooks != nil && !slices.ContainsFunc(playbooks, isCovered) || sources != nil && !slices.Equal(sources, r.Fleet.Paths)
	})
}

// NamesNothing is true of a command whose playbooks and inventory are both chosen when it runs, among more than one.
func (a *Repo) NamesNothing(invocation pipeline.Invocation) bool {
	playbooks, sources := a.targetsOf(invocation, invocation.Args)
	return playbooks == nil && sources == nil && len(a.Playbooks) > 1 && len(a.JudgedFleets()) > 1
}
