package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/plan"
)

// contest is the names that are worth ranking in a run, with the tasks that may read each.
func (a *Auditor) contest(r *discover.Run) *plan.Contest {
	contest := &plan.Contest{Names: a.shadows.atStake(r), Readers: map[*value.Mapping][]string{}}
	for _, invocation := range a.Invocations {
		if len(invocation.Constants) == 0 || !slices.Contains(a.RunsOf(invocation), r) {
			continue
		}
		for _, constant := range invocation.Constants {
			if !slices.Contains(contest.Winners, constant.Name) {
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

// atStake are the contested names that the run's own inventory or plays define, and that were not given up on.
func (sh *shadows) atStake(r *discover.Run) []string {
	inPlays, outline := map[string]bool{}, sh.outlines[r]
	for _, d := range outline.definitions {
		inPlays[d.Name] = inPlays[d.Name] || d.Level == value.PlayVars
	}
	return slices.DeleteFunc(slices.Clone(sh.contested), func(name string) bool {
		return sh.unsure[name] || !inPlays[name] && !slices.ContainsFunc(r.Fleet.Dirs, func(dir string) bool {
			return r.Fleet.Vars(dir).Column(name) != nil || outline.inventory.Vars(dir).Column(name) != nil
		})
	})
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
