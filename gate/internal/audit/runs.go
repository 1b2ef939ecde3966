package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/resolve"
	"github.com/vargate/vargate/gate/internal/source"
)

// run is one playbook, walked with one inventory.
type run struct {
	*flow.Trace
	playbook *playbook
	fleet    *fleet
	// covers has the real paths of the playbook and of those that it imports.
	covers map[string]bool
}

// walkAll walks first the playbooks that no other imports, then any that those walks did not get through.
func (a *auditor) walkAll() {
	imported, done := map[string]bool{}, map[string]bool{}
	for _, p := range a.playbooks {
		p.reach(imported)
	}
	var first, later []*playbook
	for _, p := range a.playbooks {
		if imported[source.Real(p.file.Path)] {
			later = append(later, p)
		} else {
			first = append(first, p)
		}
	}
	var failure error
	for queue := append(first, later...); len(queue) > 0 && a.fatal == nil; queue = queue[1:] {
		p := queue[0]
		if done[source.Real(p.file.Path)] {
			continue
		}
		done[source.Real(p.file.Path)] = true
		if err := a.walkPlaybook(p); err != nil {
			failure, queue = cmp.Or(failure, err), append(queue, p.imports()...)
		} else {
			p.reach(done)
		}
	}
	if len(a.Command.Playbooks) > 0 && len(a.runs) == 0 {
		a.fatal = cmp.Or(a.fatal, failure)
	}
}

// walkPlaybook returns an error if the playbook got through with no inventory at all.
func (a *auditor) walkPlaybook(p *playbook) error {
	covers := map[string]bool{source.Real(p.file.Path): true}
	p.reach(covers)
	var failure error
	before := len(a.runs)
	for _, f := range a.fleetsFor(p) {
		trace, err := a.follow(p, f)
		if err != nil {
			a.reject(p.file, err)
			failure = err
			continue
		}
		a.runs = append(a.runs, &run{trace, p, f, covers})
		f.noteDirs(p, map[string]bool{})
	}
	if len(a.runs) > before {
		return nil
	}
	return failure
}

func (f *fleet) noteDirs(p *playbook, seen map[string]bool) {
	if seen[p.file.Path] {
		return
	}
	seen[p.file.Path] = true
	plays, _ := p.home.Playbook(p.file.Path)
	for _, play := range plays {
		if play.Import == nil && !slices.Contains(f.dirs, play.Dir) {
			f.dirs = append(f.dirs, play.Dir)
		}
	}
	for _, inner := range p.imports() {
		f.noteDirs(inner, seen)
	}
}

// follow traces a run. Where a play selects no host, it traces it again with one made up, so that no task goes unjudged.
func (a *auditor) follow(p *playbook, f *fleet) (*flow.Trace, error) {
	resolver := *p.home.resolver
	resolver.Command, resolver.Inventory = a.commandFor(p), f.Inventory
	if len(f.hosts()) == 0 {
		var err error
		if resolver.Inventory, err = f.WithStandIn(); err != nil {
			return nil, err
		}
	}
	request := flow.Request{Resolver: &resolver, Walk: a.Walk, Protective: a.Protective}
	request.Walk.Lenient = true
	trace, err := flow.Follow(request)
	if err != nil || a.Command.Has("--limit") || len(trace.Run.UnmatchedPatterns()) == 0 {
		return trace, err
	}
	resolver.Inventory = resolver.Inventory.WithHostsFor(trace.Run.UnmatchedPatterns())
	return flow.Follow(request)
}

// commandFor asks for the tasks tagged never too, since some command does.
func (a *auditor) commandFor(p *playbook) *proposal.Command {
	command := *a.Command
	command.Playbooks = []string{p.file.Path}
	if !command.Has("--tags") {
		command.Options = append(slices.Clip(command.Options), proposal.Option{Name: "--tags", Value: "all,never", HasValue: true})
	}
	return &command
}

// flows merges what the hosts decide and write in every run. A cause is a fact, where it is read, and its sink.
func (a *auditor) flows() []facts.Flow {
	type cause struct {
		name   string
		sink   facts.Sink
		readAt facts.Place
	}
	var flows []facts.Flow
	index := map[cause]int{}
	for _, r := range a.runs {
		for _, one := range r.Flows {
			if one.From == "override" {
				continue
			}
			one = a.realFlow(one)
			key := cause{one.Name, one.Sink, one.Place}
			if i := slices.IndexFunc(one.Path[1:], func(step facts.Step) bool { return step.File != "" }); i >= 0 {
				key.readAt = one.Path[1+i].Place
			}
			if _, known := index[key]; !known {
				index[key], flows = len(flows), append(flows, one)
			}
			all := &flows[index[key]]
			all.Files = slices.Compact(slices.Sorted(slices.Values(slices.Concat(all.Files, one.Files))))
			all.Hosts, all.Places = max(all.Hosts, one.Hosts), max(all.Places, one.Places, len(all.Files))
		}
	}
	return flows
}

func (a *auditor) realFlow(one facts.Flow) facts.Flow {
	one.File, one.Files, one.Path = a.realName(one.File), slices.Clone(one.Files), slices.Clone(one.Path)
	for i, name := range one.Files {
		one.Files[i] = a.realName(name)
	}
	for i, step := range one.Path {
		one.Path[i].File = a.realName(step.File)
	}
	return one
}

// findHiddenTasks records the gaps that tasks hide behind. The roles that are not installed are one cause.
func (a *auditor) findHiddenTasks() {
	var roles []facts.Unread
	seen := map[any]bool{}
	for _, r := range a.runs {
		for _, gap := range r.Run.Gaps {
			hidden := facts.Unread{Place: facts.Place{File: a.realName(gap.File), Line: gap.Line}, Detail: gap.Detail}
			switch {
			case !gap.HidesTasks || seen[hidden] || seen[gap.Detail]:
			case gap.Kind == "role":
				seen[gap.Detail], roles = true, append(roles, hidden)
			default:
				seen[hidden], a.found.Unread = true, append(a.found.Unread, hidden)
			}
		}
	}
	if len(roles) > 1 {
		roles[0].Detail += fmt.Sprintf(", and %d roles in all cannot be read", len(roles))
	}
	a.found.Unread = append(a.found.Unread, roles[:min(1, len(roles))]...)
}

// watchAll walks each run again, now that it is known which variables are worth watching.
func (a *auditor) watchAll() {
	shadows := a.newShadows()
	for _, r := range a.runs {
		reads, injection := shadows.watch(r), a.newInjection(r)
		if len(reads.names) == 0 && injection.done() {
			continue
		}
		walk := r.Run.Walk
		walk.Hooks = resolve.Hooks{
			PlayStart: reads.playStart, Matters: injection.matters, Passed: reads.task,
			Task: func(s *resolve.Scope) {
				reads.task(s)
				injection.task(s)
			},
		}
		if _, err := r.Run.Resolver.Run(walk); err != nil {
			a.reject(r.playbook.file, err)
		}
		reads.finish()
	}
	a.found.Shadowed = shadows.conclude()
}
