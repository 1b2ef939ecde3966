package audit

import (
	"iter"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/plan"
)

// contest is the names that are worth ranking in a run, with the tasks that may read each.
func (a *Auditor) contest(r *discover.Run) *plan.Contest {
	contest := &plan.Contest{Names: a.shadows.atStake(r), Readers: map[*value.Mapping][]string{}}
	for _, invocation := range a.Invocations {
		if len(invocation.Constants) == 0 {
			continue
		}
		runs := a.RunsOf(invocation)
		for _, constant := range invocation.Constants {
			if slices.Contains(runs, r) && !slices.Contains(contest.Winners, constant.Name) && a.mayDefineAbove(r, constant, a.highestBeaten(runs, constant)) {
				contest.Winners = append(contest.Winners, constant.Name)
			}
		}
	}
	for _, name := range slices.Concat(contest.Names, contest.Winners) {
		readers, _ := a.outlines[r].references.ReadBy(name)
		for _, keywords := range readers {
			if !slices.Contains(contest.Readers[keywords], name) {
				contest.Readers[keywords] = append(contest.Readers[keywords], name)
			}
		}
		if class := names.Class(name); class == names.Connection || class == names.LoginPassword {
			contest.OnHosts = append(contest.OnHosts, name)
		}
	}
	return contest
}

// mayDefineAbove is false where a run has no value for a constant to beat, or none above the one that was found so far.
func (a *Auditor) mayDefineAbove(r *discover.Run, constant pipeline.Constant, found *value.Definition) bool {
	outline := a.outlines[r]
	isAbove := func(d *value.Definition) bool {
		return d.Name == constant.Name && (found == nil || d.Level > found.Level) && !alike(d.Value, constant.Value)
	}
	for hosts, column := range a.columnsOf(r, constant.Name) {
		for stack := range stacksOf(column, append(slices.Clone(hosts.Members("all")), hosts.Localhost())) {
			if slices.ContainsFunc(stack.Definitions, isAbove) {
				return true
			}
		}
	}
	return slices.ContainsFunc(outline.definitions, func(d value.Definition) bool { return isAbove(&d) })
}

// columnsOf yields what a run's inventory gives a name, before its tasks have added to it and after.
func (a *Auditor) columnsOf(r *discover.Run, name string) iter.Seq2[*inventory.Inventory, *inventory.Column] {
	return func(yield func(*inventory.Inventory, *inventory.Column) bool) {
		for _, dir := range r.Fleet.Dirs {
			for _, hosts := range []*inventory.Inventory{r.Fleet.Inventory, a.outlines[r].inventory} {
				if column := hosts.Vars(dir).Column(name); column != nil && !yield(hosts, column) {
					return
				}
			}
		}
	}
}

// atStake are the contested names that the run's own inventory or plays define, and that were not given up on.
func (sh *shadows) atStake(r *discover.Run) []string {
	inPlays, outline := map[string]bool{}, sh.outlines[r]
	for _, d := range outline.definitions {
		inPlays[d.Name] = inPlays[d.Name] || d.Level == value.PlayVars
	}
	return slices.DeleteFunc(slices.Clone(sh.contested), func(name string) bool {
		return sh.unsure[name] || !inPlays[name] && !sh.hasColumn(r, name)
	})
}

func (a *Auditor) hasColumn(r *discover.Run, name string) bool {
	for range a.columnsOf(r, name) {
		return true
	}
	return false
}

// weighRun takes in a plan's rankings. The start of a play stands for it only where no task in it reads the name.
func (sh *shadows) weighRun(p *plan.Plan, contest *plan.Contest) {
	type nameInPlay struct {
		play *playbook.Play
		name string
	}
	read, fixed := map[nameInPlay]bool{}, fixedIn(p)
	for _, ranking := range p.Rankings {
		key := nameInPlay{ranking.Play, ranking.Name}
		read[key] = read[key] || ranking.Task != nil
	}
	for _, ranking := range p.Rankings {
		if ranking.Task != nil || !read[nameInPlay{ranking.Play, ranking.Name}] {
			sh.weigh(ranking, fixed)
		}
	}
	sh.noteUnseenReaders(p, contest)
}

// noteUnseenReaders gives up on the names that something reads where no step shows it, such as a play's own keywords or hostvars.
func (sh *shadows) noteUnseenReaders(p *plan.Plan, contest *plan.Contest) {
	met := map[*value.Mapping]bool{}
	for _, step := range p.Steps {
		for _, task := range append(step.Enclosing(), step.Task) {
			met[task.Keywords] = true
		}
	}
	for keywords, read := range contest.Readers {
		for _, name := range read {
			sh.unsure[name] = sh.unsure[name] || !met[keywords]
		}
	}
	for _, name := range contest.Names {
		_, throughHostVars := p.References.ReadBy(name)
		sh.unsure[name] = sh.unsure[name] || throughHostVars
	}
}
