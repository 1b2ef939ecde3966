package gate

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/audit"
	"github.com/vargate/vargate/gate/internal/parallel"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/walk"
)

// survey plans every run of the repo for the first of the releases, and traces it for any other.
func survey(r *reading, options Options, protective evidence.Protective, releases []*release.Release) (*surveyed, error) {
	options.progress("Finding playbooks and inventories")
	found, err := discover.Find(discover.Request{Docs: r.docs, Command: r.proposal.Command, Snapshot: options.InventorySnapshot, Release: releases[0]})
	if err != nil {
		return nil, err
	}
	options.progress("Planning the runs")
	s := &surveyor{
		options: runOptions(r.proposal, false), protective: protective, releases: releases, commands: found.Invocations,
		outlines: map[*discover.Run]*audit.Outline{}, hosts: map[*discover.Run]*inventory.Inventory{}, older: map[*discover.Run]olderTrace{},
	}
	s.options.Lenient, s.options.OpenInputs, s.options.RepoAlone = true, true, true
	for range runtime.GOMAXPROCS(0) {
		s.planners = append(s.planners, resolvers{})
	}
	if found.Cover(s.outlineAll); found.Fatal != nil {
		return nil, found.Fatal
	}
	options.progress("Reading the variables")
	auditor := audit.New(found, s.outlines, protective)
	s.options.EveryGuard = true
	// What one run shows can spare the later ones work, so only a few are planned together.
	const together = 6
	for runs := range slices.Chunk(found.Runs, together) {
		s.planAgain(auditor, runs)
	}
	return &surveyed{auditor, auditor.Input(*newInput("audit", options)), s.older}, found.Fatal
}

// surveyed is the evidence of an audit.
type surveyed struct {
	auditor *audit.Auditor
	input   *evidence.Input
	older   map[*discover.Run]olderTrace
}

// surveyor makes the plans of each run.
type surveyor struct {
	options    vars.Options
	protective evidence.Protective
	releases   []*release.Release
	commands   []pipeline.Invocation
	// planners has one for each core.
	planners []resolvers

	sync.Mutex
	outlines map[*discover.Run]*audit.Outline
	// hosts has the inventory that each run was planned with.
	hosts map[*discover.Run]*inventory.Inventory
	older map[*discover.Run]olderTrace
}

// resolvers are those of one goroutine. Runs from the same folder share what was parsed and prepared.
type resolvers map[*discover.Home]*vars.Resolver

func (all resolvers) of(run *discover.Run, hosts *inventory.Inventory) *vars.Resolver {
	home := run.Playbook.Home
	if all[home] == nil {
		all[home] = vars.NewResolver(home.Project, nil, nil, home.Release)
	}
	resolver := *all[home]
	resolver.Command, resolver.Given = run.Command, hosts
	return &resolver
}

func (s *surveyor) outlineAll(runs []*discover.Run) []error {
	failures := make([]error, len(runs))
	s.each(runs, func(planner resolvers, i int) { failures[i] = s.outline(planner, runs[i]) })
	return failures
}

// each works on every core. Resolvers are handed on, since what they have worked out serves later runs.
func (s *surveyor) each(runs []*discover.Run, work func(resolvers, int)) {
	var used atomic.Int32
	parallel.EachWith(len(runs), func() func(int) {
		planner := s.planners[used.Add(1)-1]
		return func(i int) { work(planner, i) }
	})
}

// outline makes the first plan of a run, and one that also takes the branches which a command could open.
func (s *surveyor) outline(planner resolvers, run *discover.Run) error {
	first, err := planner.plan(run, s.options, audit.FirstFocus, true)
	if err != nil {
		return err
	}
	outline, open, widest := audit.OutlineOf(first, s.protective), s.options, first
	if open.MayBeGiven = audit.OpenChoices(first, s.commands); open.MayBeGiven != nil {
		// Branches that no one run takes together may fail or pass a limit, which is no fault of the playbook's.
		if wider, err := walk.Plan(first.Resolver, open, audit.ChoiceFocus); err == nil {
			outline.Widen(wider, s.protective)
			widest = wider
		}
	}
	hosts := first.Resolver.Given
	older := s.traceOlder(widest)
	s.Lock()
	defer s.Unlock()
	s.outlines[run], s.hosts[run], s.older[run] = outline, hosts, older
	return nil
}

// planAgain gives the auditor the second plan of each run that needs one.
func (s *surveyor) planAgain(auditor *audit.Auditor, runs []*discover.Run) {
	seconds := make([]struct {
		focus  plan.Focus
		needed bool
		plan   *plan.Plan
		err    error
	}, len(runs))
	for i, run := range runs {
		seconds[i].focus, seconds[i].needed = auditor.SecondFocus(run)
	}
	s.each(runs, func(planner resolvers, i int) {
		if second := &seconds[i]; second.needed {
			second.plan, second.err = walk.Plan(planner.of(runs[i], s.hosts[runs[i]]), s.options, second.focus)
		}
	})
	for i, second := range seconds {
		if second.err != nil {
			auditor.Reject(runs[i].Playbook.File, second.err)
		} else if second.needed {
			auditor.Take(runs[i], second.focus, second.plan)
		}
	}
}
