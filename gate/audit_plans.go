package gate

import (
	"sync"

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

// survey plans every run of the repo, and gathers the evidence.
func survey(r *reading, options Options, protective evidence.Protective, of *release.Release) (*evidence.Input, error) {
	options.progress("Finding playbooks and inventories")
	found, err := discover.Find(discover.Request{Docs: r.docs, Command: r.proposal.Command, Snapshot: options.InventorySnapshot, Release: of})
	if err != nil {
		return nil, err
	}
	options.progress("Planning the runs")
	s := &surveyor{options: runOptions(r.proposal, false), protective: protective, outlines: map[*discover.Run]*audit.Outline{}, hosts: map[*discover.Run]*inventory.Inventory{}}
	s.options.Lenient, s.options.OpenInputs, s.commands = true, true, found.Invocations
	if found.Cover(s.outlineAll); found.Fatal != nil {
		return nil, found.Fatal
	}
	options.progress("Reading the variables")
	auditor := audit.New(found, s.outlines, protective)
	s.options.EveryGuard = true
	planner := resolvers{}
	for _, run := range found.Runs {
		if focus, needed := auditor.SecondFocus(run); needed {
			if second, err := walk.Plan(planner.of(run, s.hosts[run]), s.options, focus); err != nil {
				found.Reject(run.Playbook.File, err)
			} else {
				auditor.Take(run, focus, second)
			}
		}
	}
	return auditor.Input(*newInput("audit", options)), found.Fatal
}

// surveyor makes the first plan of each run.
type surveyor struct {
	options    vars.Options
	protective evidence.Protective
	commands   []pipeline.Invocation

	sync.Mutex
	outlines map[*discover.Run]*audit.Outline
	// hosts has the inventory that each run was planned with.
	hosts map[*discover.Run]*inventory.Inventory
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
	parallel.EachWith(len(runs), func() func(int) {
		planner := resolvers{}
		return func(i int) { failures[i] = s.outline(planner, runs[i]) }
	})
	return failures
}

// plan plans a run. With makeUp, it does so again with a host made up for each play that selects none, so that no task goes unseen.
func (all resolvers) plan(run *discover.Run, options vars.Options, focus plan.Focus, makeUp bool) (_ *plan.Plan, err error) {
	hosts := run.Fleet.Inventory
	if len(run.Fleet.Hosts()) == 0 {
		if hosts, err = hosts.WithStandIn(); err != nil {
			return nil, err
		}
	}
	first, err := walk.Plan(all.of(run, hosts), options, focus)
	if err != nil || !makeUp || run.Command.Has("--limit") || len(first.UnmatchedPatterns) == 0 {
		return first, err
	}
	return walk.Plan(all.of(run, hosts.WithHostsFor(first.UnmatchedPatterns)), options, focus)
}

func (s *surveyor) outline(planner resolvers, run *discover.Run) error {
	first, err := planner.plan(run, s.options, audit.FirstFocus, true)
	if err != nil {
		return err
	}
	outline, open := audit.OutlineOf(first, s.protective), s.options
	if open.ExtraVars = audit.OpenChoices(first, s.commands); open.ExtraVars != nil {
		// Branches that no one run takes together may fail or pass a limit, which is no fault of the playbook's.
		if wider, err := walk.Plan(planner.of(run, first.Resolver.Given), open, audit.ChoiceFocus); err == nil {
			outline.Widen(wider, s.protective)
		}
	}
	s.Lock()
	defer s.Unlock()
	s.outlines[run], s.hosts[run] = outline, first.Resolver.Given
	return nil
}
