// Package audit establishes the facts about a whole repo. It finds the playbooks and inventories, walks each
// pair with the resolver, and gathers what Ansible would pass over in silence. It gives no verdict.
package audit

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// Request is a repo to audit.
type Request struct {
	Docs *document.Loader
	// Command may name playbooks and inventories. What it does not name is searched for.
	Command *proposal.Command
	// Walk has the command's extra vars.
	Walk       resolve.Walk
	Snapshot   string
	Protective flow.Protective
	Progress   func(stage string)
}

// Survey is what was found. One cause is in it once, however many playbooks and inventories share it.
type Survey struct {
	Run   facts.Run
	Flows []facts.Flow
	Audit facts.Audit
}

type auditor struct {
	Request
	*ownFiles
	found facts.Audit

	homes       map[string]*home
	invocations []pipeline.Invocation
	fleets      []*fleet
	playbooks   []*foundPlaybook
	runs        []*run
	views       []view
	stacks      []sharedStack

	duplicatesLock sync.Mutex
	// fatal leaves the audit with no verdict.
	fatal error
}

// Take surveys the repo. What Ansible would reject is a fact like any other, unless it leaves nothing to judge.
func Take(request Request) (*Survey, error) {
	a := &auditor{Request: request, homes: map[string]*home{}}
	var err error
	if a.ownFiles, err = listRepo(request.Docs.Workspace); err != nil {
		return nil, err
	}
	for _, stage := range []struct {
		name  string
		steps []func()
	}{
		{"Finding playbooks and inventories", []func(){a.findInvocations, a.findPlaybooks, a.findFleets}},
		{"Resolving the runs", []func(){a.walkAll, a.watchAll}},
		{"Reading the variables", []func(){a.findConflicts, a.findOrphans, a.inspectDefinitions, a.inspectInvocations, a.findHiddenTasks}},
	} {
		a.Progress(stage.name)
		for _, step := range stage.steps {
			if step(); a.fatal != nil {
				return nil, a.fatal
			}
		}
	}
	if len(a.playbooks)+len(a.fleets)+len(a.invocations)+len(a.found.Unread)+len(a.variableFiles()) == 0 {
		return nil, errors.New("found no playbook, inventory or variables file here; name them after --, or change folder with -C")
	}
	a.dropIgnoredSecrets()
	return &Survey{Run: a.runFacts(), Flows: a.flows(), Audit: a.found}, nil
}

// reject records a fault that Ansible would stop at. at is its place, if the error has none.
func (a *auditor) reject(at *source.File, err error) { a.unread(at, err, true) }

func (a *auditor) unread(at *source.File, err error, rejected bool) {
	if source.IsLimit(err) {
		a.fatal = cmp.Or(a.fatal, err)
		return
	}
	fault := facts.Unread{Place: a.place(source.Pos{File: at}), Detail: err.Error(), Rejected: rejected}
	if placed, ok := errors.AsType[*source.Error](err); ok && placed.Pos.FileName() != "" {
		fault.Place, fault.Detail = a.place(placed.Pos), placed.Message
	}
	if !slices.ContainsFunc(a.found.Unread, func(known facts.Unread) bool { return known.Place == fault.Place }) {
		a.found.Unread = append(a.found.Unread, fault)
	}
}

func (a *auditor) runFacts() facts.Run {
	summary := facts.Run{Limit: a.Command.Value("--limit")}
	sources, groups := map[string]bool{}, map[string]bool{}
	for _, p := range a.playbooks {
		summary.Playbooks = append(summary.Playbooks, a.place(source.Pos{File: p.file}).File)
	}
	for _, f := range a.judgedFleets() {
		summary.Hosts += len(f.hosts())
		for _, name := range f.Sources() {
			sources[name] = true
		}
		for _, group := range f.Groups() {
			groups[group.Name] = true
		}
	}
	summary.Inventories, summary.Groups = slices.Sorted(maps.Keys(sources)), slices.Sorted(maps.Keys(groups))
	return summary
}
