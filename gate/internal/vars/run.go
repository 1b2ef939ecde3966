// Package vars answers which value a host would receive at a place in a run: it holds the 22 levels, fills in templates,
// and keeps the origin of each value. Package walk moves it from place to place.
//
// It works on classes of hosts. A Scope evaluates for one host, and narrows its class whenever it reads
// something that the class does not share. The hosts that were split off are then evaluated in their turn.
package vars

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/settings"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// Resolver holds a command and its repo, and what their runs share. It is for one goroutine.
type Resolver struct {
	Project *playbook.Project
	// Given is the inventory before any task has added to it.
	Given   *inventory.Inventory
	Command *proposal.Command
	// Release is the Ansible that the runs are read for.
	Release *release.Release

	prepared  map[preparedKey]prepared
	layers    map[layerKey]*Layer
	published *publishedTables
	unskipped []string
	*recalled
	// nativeTypes is the setting jinja2_native, which only releases before 2.19 heed.
	nativeTypes bool
	// varsRoot is the setting playbook_vars_root.
	varsRoot string
	// transport is the connection of a host that nothing else gives one.
	transport *value.Value
}

// NewResolver returns a resolver for command.
func NewResolver(project *playbook.Project, hosts *inventory.Inventory, command *proposal.Command, of *release.Release) *Resolver {
	root, _ := project.Docs.Settings.Get("PLAYBOOK_VARS_ROOT")
	return &Resolver{
		Project: project, Given: hosts, Command: command, Release: of, prepared: map[preparedKey]prepared{}, layers: map[layerKey]*Layer{},
		published: &publishedTables{}, recalled: &recalled{}, nativeTypes: project.Docs.Settings.IsOn("DEFAULT_JINJA2_NATIVE"), varsRoot: cmp.Or(root, "top"),
		transport: value.NewString(project.Docs.Settings.Transport),
	}
}

// For returns a resolver for another release. It shares what r has worked out, so the two are for one goroutine.
func (r *Resolver) For(of *release.Release) *Resolver {
	other := *r
	other.Release = of
	return &other
}

// Workspace is where the command runs.
func (r *Resolver) Workspace() *repo.Workspace { return r.Project.Docs.Workspace }

// Settings are Ansible's own.
func (r *Resolver) Settings() *settings.Settings { return r.Project.Docs.Settings }

// Options are what one run is given.
type Options struct {
	ExtraVars *value.Mapping
	// MayBeGiven are variables that a command may set to anything, or leave as the repo has them.
	MayBeGiven map[string]bool
	// SealedExtraVars says that an @file could not be opened.
	SealedExtraVars bool
	// Lenient goes on where Ansible would stop for want of a variable, a role or a file.
	Lenient bool
	// PassesFaults goes on past a file, a role or a play that Ansible would refuse, so that the work after it can be compared.
	PassesFaults bool
	// OpenInputs allows for facts that nothing in the run has gathered, and for answers to prompts.
	OpenInputs bool
	// RepoAlone judges the repo and no command, so it allows for no unseen setter of variables.
	RepoAlone bool
	// Wary allows for what is too unlikely to hold up an ordinary deploy: a dynamic inventory, or an unknown module's facts, that beat
	// the repo's own values, an add_host that names a listed host, includes or batches in another order, and an early end after a failure.
	// In a large run that opens very many tasks.
	Wary bool
	// Stored has what a walk before this one saw the run leave in files.
	Stored []StoredText
	// Watched are variables to follow as if an override chose them, in a run that is set against another. Those that are true are hidden.
	Watched map[string]bool
	// KeptKeys has maps to lay over the repo's own, in a run that lacks only some keys of an override.
	KeptKeys map[string]*value.Value
	// PassedOver has those of the watched variables that an override keeps from being set, with its marks. They carry these in place of their own.
	PassedOver map[string]value.Marks
	// Edited, if set, says which plays and tasks may differ in the version that the run is set against. They are followed as Watched is.
	Edited func(source.Pos) bool
	// EveryGuard keeps the decisions that the repo alone settles, too.
	EveryGuard bool
}

// Unwary leaves out what only a wary verdict allows for.
func (o Options) Unwary() Options {
	o.Wary, o.Stored = false, nil
	return o
}

// Run is the variables of one run, as they stand at the place that the walk has reached.
type Run struct {
	*Resolver
	Options
	Record
	// Inventory has what add_host and group_by have added so far.
	Inventory *inventory.Inventory
	// InventoryDoubt says why they may have added others.
	InventoryDoubt value.Reason
	// InventoryUnsteady says that a failure may have kept a host from being added.
	InventoryUnsteady bool
	References        *references.Graph
	// Exact keeps to the course of a run in which nothing unforeseen fails.
	Exact bool
	// OnlyCompared says that the run serves to show changes, and not for a verdict.
	OnlyCompared bool
	// NotesUngathered asks for Record.Ungathered.
	NotesUngathered bool
	// Err ends the run. Only the first is kept.
	Err error

	// writesInDoubt says that hosts may go on which have missed any task.
	writesInDoubt bool
	ended         bool

	// overrideMarks are those of everything in the extra vars. Whatever was not read may hold any of them.
	overrideMarks value.Marks
	// mayEndEarly are the overrides that have had a say in a meta task, and so in whether any later variable is set.
	mayEndEarly value.Marks

	setFacts, includeVars store
	cachedFacts           store
	// writeCount grows with each change to those three.
	writeCount int
	// readThroughHostvars are the names that one host may have read of another.
	readThroughHostvars map[string]bool

	unnamed         []unnamedWrite
	unnamedByName   map[string]unnamedMatches
	unseen          unseenSetters
	lateWrites      map[lateWrite]bool
	sharedInBatches map[string]bool
	blindSpots      []blindSpot
	memberships     []membership
	guessedGroups   map[guessedGroup]*Guard
	lacksMembers    map[string]bool
	unsteadyGroups  []unsteadyGroup
	added           addedHosts
	disk            controlDisk
	lasting         lasting
	hostFacts       hostFacts
	selections      map[selectionKey]*inventory.HostSet
	searchDirs      map[searchKey][]string
	taskDirs        map[taskDirsKey][]string
	loops           []*Turns
	view            varsView
	names           definedNames
	loaded          map[loadKey]bool
	named           map[namesKey]namedHosts
	groupsValue     map[*inventory.Inventory]*value.Value
	onAnyHost       map[anyHostKey]*Reading
	sharedGaps      map[sharedGapKey]*sharedGap
	templateSteps   int
}

// Start returns a run that has not yet entered a play.
func (r *Resolver) Start(options Options) *Run {
	run := &Run{
		Resolver: r, Options: options, Inventory: r.Given, References: references.New(r.Project, options.ExtraVars, append(slices.Sorted(maps.Keys(options.Watched)), editName)),
		setFacts: store{}, includeVars: store{}, cachedFacts: store{},
		selections: map[selectionKey]*inventory.HostSet{}, loaded: map[loadKey]bool{}, groupsValue: map[*inventory.Inventory]*value.Value{},
	}
	given := value.NewList()
	for _, entry := range options.ExtraVars.Entries() {
		given.Items = append(given.Items, entry.Value)
	}
	run.overrideMarks = given.AllMarks()
	run.Gaps = slices.Concat(r.Given.Unread(), r.Settings().Gaps)
	if options.SealedExtraVars {
		run.Blind(value.ExtraVars, value.NoKey.Because("an encrypted @file may set it"))
	}
	run.defineConnectionFallbacks()
	stored := run.withStoredFacts(value.GiveUp(value.Reason{})).Marks
	run.References.Mark("ansible_local", stored)
	run.References.Mark("ansible_facts", stored)
	return run
}

// Fail keeps the first error, and reports whether the work at hand must be left.
func (r *Run) Fail(err error) bool {
	if err != nil && r.PassesFaults && !source.IsLimit(err) {
		r.PassedFault = cmp.Or(r.PassedFault, err)
		return true
	}
	r.Err = cmp.Or(r.Err, err)
	return r.Err != nil
}

// FollowsAnything is false of a run in which no variable can hold an override, as in an audit.
func (r *Run) FollowsAnything() bool {
	return len(r.Watched)+len(r.unnamed) > 0 || r.Edited != nil || len(r.overrideMarks) > 0
}
