// Package resolve walks a run without running it, and answers which value each host would receive at each task.
//
// It works on classes of hosts. A Scope evaluates for one host, and narrows its class whenever it reads
// something that the class does not share. The hosts that were split off are then evaluated in their turn.
package resolve

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Resolver holds a command, and what its walks share. It is for one goroutine.
type Resolver struct {
	Project   *playbook.Project
	Inventory *inventory.Inventory
	Command   *proposal.Command

	prepared map[preparedKey]prepared
	layers   map[layerKey]*layer
	globs    map[[2]string][]string
	folders  []string
}

// New returns a resolver for command.
func New(repo *playbook.Project, hosts *inventory.Inventory, command *proposal.Command) *Resolver {
	return &Resolver{
		Project: repo, Inventory: hosts, Command: command,
		prepared: map[preparedKey]prepared{}, layers: map[layerKey]*layer{},
	}
}

// Walk says how to walk a run once.
type Walk struct {
	ExtraVars *value.Mapping
	// SealedExtraVars says that an @file could not be opened.
	SealedExtraVars bool
	// Lenient goes on where Ansible would stop for want of a variable, a role or a file.
	Lenient bool
	// Wary allows for facts that nothing in the run has gathered, and for answers to prompts.
	Wary  bool
	Hooks Hooks
}

// Hooks watch a walk. Any of them may be nil.
type Hooks struct {
	// Targets is told of each play's hosts keyword and what it selects. Its scope has no host.
	Targets func(s *Scope, pattern *Reading, selected *HostSet)
	// PlayStart and PlayEnd get a scope for all the play's hosts, to be taken apart with Each.
	PlayStart, PlayEnd func(s *Scope)
	// Matters is asked before a task that changes no variable is evaluated.
	Matters func(s *Scope) bool
	// Task gets each class of hosts and each loop item for which the task may run.
	Task func(s *Scope)
	// Passed gets the hosts for which a task did not matter, and so may or may not run.
	Passed func(s *Scope)
	// Decided gets each condition, loop or choice of file that has any marks.
	Decided func(s *Scope, guard *Guard)
	// Escapes gets each path that an override leads out of the repo. Such a file is never read.
	Escapes func(s *Scope, path *Reading)
	// Lookup gets each call of a lookup, with the template that makes it.
	Lookup func(s *Scope, call jinja.LookupCall, caller *Reading)
	// Reevaluated gets text that a template made, and that Ansible then reads as an expression.
	Reevaluated func(s *Scope, expression *Reading)
	// Written gets each variable that a task sets.
	Written func(s *Scope, binding Binding)
}

// Run is one walk: its state while it lasts, and what it learned after.
type Run struct {
	*Resolver
	Walk

	// Gaps are the parts of the run that could not be read.
	Gaps []facts.Gap
	// Failure is the first thing, such as a missing include, that would surely fail the run. The walk goes on past it.
	Failure error

	inventory                                 *inventory.Inventory
	graph                                     *graph
	setFacts                                  store
	includeVars                               store
	blindSpots                                []blindSpot
	memberships                               []membership
	added                                     addedHosts
	hostFacts                                 hostFacts
	selections                                map[selectionKey]*HostSet
	loaded                                    map[loadKey]bool
	groupsValue                               map[*inventory.Inventory]*value.Value
	missingRoles, factFiles, unnamedTemplates sharedGap
	taskNames                                 []string
	// started says that the task of --start-at-task has been reached.
	started       bool
	templateSteps int
	steps         int
	err           error
}

// errStopped ends a walk early at a hook's wish.
var errStopped = errors.New("stopped")

func (r *Resolver) newRun(walk Walk) *Run {
	run := &Run{
		Resolver: r, Walk: walk, inventory: r.Inventory, Gaps: slices.Clone(r.Inventory.Unread()),
		setFacts: store{}, includeVars: store{},
		selections: map[selectionKey]*HostSet{}, loaded: map[loadKey]bool{}, groupsValue: map[*inventory.Inventory]*value.Value{},
	}
	run.graph = newGraph(r, walk.ExtraVars)
	if walk.SealedExtraVars {
		run.blindSpots = append(run.blindSpots, blindSpot{value.ExtraVars, "an encrypted @file may set it"})
	}
	return run
}

// Run walks the command's playbooks. With none, it stands once in the inventory alone, as at the start of a play.
func (r *Resolver) Run(walk Walk) (*Run, error) {
	run := r.newRun(walk)
	if len(r.Command.Playbooks) == 0 {
		run.inventoryAlone()
	}
	for _, name := range r.Command.Playbooks {
		path := r.Project.FindPlaybook(name, r.workspace().Dir)
		if path == "" && playbook.IsCollectionName(name) {
			return nil, source.Errorf(source.Pos{File: &source.File{Name: name}}, "no such playbook; install its collection first, or give the file's path")
		}
		if path == "" {
			return nil, source.Errorf(source.Pos{File: r.workspace().File(name)}, "no such playbook")
		}
		run.playbook(path, nil)
	}
	if errors.Is(run.err, errStopped) {
		return run, nil
	}
	return run, run.err
}

// Stop ends the walk without an error.
func (r *Run) Stop() { r.fail(errStopped) }

// TaskNames names every task that was loaded, whether or not any host reaches it.
func (r *Run) TaskNames() []string { return r.taskNames }

// Hosts is the inventory as it stands, with what add_host and group_by have added.
func (r *Run) Hosts() *inventory.Inventory { return r.inventory }

func (r *Resolver) workspace() *repo.Workspace { return r.Project.Docs.Workspace }

func (r *Resolver) settings() *settings.Settings { return r.Project.Docs.Settings }

// fail keeps the first error, and reports whether there is one.
func (r *Run) fail(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err != nil
}

// spend counts one step of the walk, and reports whether the walk may go on.
func (r *Run) spend(pos source.Pos) bool {
	r.steps++
	return r.expect(0, pos)
}

// expect is spend for steps that are still to come, so that a run which is bound to pass the limit stops at once.
func (r *Run) expect(steps int, pos source.Pos) bool {
	if r.steps+steps > source.RunSteps.Max {
		r.fail(source.RunSteps.Exceeded(pos))
	}
	return r.err == nil
}
