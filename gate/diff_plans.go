package gate

import (
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
	"github.com/vargate/vargate/gate/internal/walk"
)

// version is the runs of the repo, at a ref or in the work tree.
type version struct {
	plans []*plan.Plan
	// failed has why each playbook that has no plan has none, by its name.
	failed map[string]error
}

// versions are those runs that both could plan.
type versions struct {
	evidence.Versions
	notCompared []Step
	now, old    *repo.Workspace
	// edits has whether each file that was asked about differs.
	edits sync.Map
}

func (v *versions) edited(path string) bool {
	known, asked := v.edits.Load(path)
	if !asked {
		// A file that one version lacks has no sum there.
		is, _ := v.now.SumOf(path)
		was, _ := v.old.SumOf(path)
		known = is != was
		v.edits.Store(path, known)
	}
	return known == true
}

func planVersions(r *reading, options Options, of *release.Release, ref string) (*versions, error) {
	old, err := r.workspace.AtWithInstalled(ref)
	if err != nil {
		return nil, err
	}
	both := &versions{now: r.workspace, old: old}
	within := &reach{everything: !old.HasSameFiles(), names: map[string]bool{}, readers: map[plan.Spot]bool{}, tasks: map[plan.Spot]bool{}}
	var before version
	var beforeErr error
	var work sync.WaitGroup
	work.Go(func() {
		var earlier *reading
		if earlier, beforeErr = readIn(old, options, proposal.Request{}); beforeErr == nil {
			before, beforeErr = planVersion(earlier, options, of, within, both.edited)
		}
	})
	after, err := planVersion(r, options, of, within, both.edited)
	if work.Wait(); err != nil {
		return nil, err
	}
	if beforeErr != nil && !isNew(r, old, beforeErr) {
		// A change that mends the repo must not be held up by what it mends.
		both.notCompared = []Step{{Note: "the repo cannot be planned at " + ref + ": " + beforeErr.Error()}}
		return both, nil
	}
	for {
		failed := func(p *plan.Plan) bool {
			return before.failed[playbookOf(p)] != nil || after.failed[playbookOf(p)] != nil
		}
		before.plans, after.plans = slices.DeleteFunc(before.plans, failed), slices.DeleteFunc(after.plans, failed)
		if both.Before, both.After = append([]*plan.Plan{}, before.plans...), after.plans; !within.widen(both) {
			break
		}
		work.Go(func() { before.planAgain(within, both.edited) })
		after.planAgain(within, both.edited)
		if work.Wait(); len(r.proposal.Command.Playbooks) > 0 && len(after.failed) > 0 {
			return nil, after.failed[playbookOf(after.plans[0])]
		}
	}
	for _, name := range slices.Sorted(maps.Keys(after.failed)) {
		both.notCompared = append(both.notCompared, Step{File: name, Note: "it cannot be planned: " + after.failed[name].Error()})
	}
	for _, name := range slices.Sorted(maps.Keys(before.failed)) {
		if after.failed[name] == nil {
			both.notCompared = append(both.notCompared, Step{File: name, Note: "it cannot be planned at " + ref + ": " + before.failed[name].Error()})
		}
	}
	both.notCompared = append(both.notCompared, both.changedButUnread()...)
	return both, nil
}

func playbookOf(p *plan.Plan) string { return evidence.RunOf(p).Playbooks[0] }

// planAgain works the same runs out further.
func (v *version) planAgain(within *reach, edited func(string) bool) {
	for i, p := range v.plans {
		options := p.Options
		focus := within.focus(&options, edited)
		if further, err := walk.Plan(p.Resolver, options, focus); err != nil {
			lazy.Put(&v.failed, playbookOf(p), err)
		} else {
			v.plans[i] = further
		}
	}
}

// isNew says that the ref has nothing to plan because it lacks a playbook of the command, or has no Ansible at all.
func isNew(r *reading, old *repo.Workspace, cause error) bool {
	return errors.Is(cause, discover.ErrNothingFound) || slices.ContainsFunc(r.proposal.Command.Playbooks, func(name string) bool {
		_, err := old.Mode(old.Abs(name))
		return errors.Is(err, fs.ErrNotExist) && r.workspace.Exists(r.workspace.Abs(name))
	})
}

// planVersion plans the command, or if that names no playbook, every run that is found.
func planVersion(r *reading, options Options, of *release.Release, within *reach, edited func(string) bool) (version, error) {
	runs := runOptions(r.proposal, false)
	runs.Lenient, runs.OpenInputs, runs.RepoAlone = true, true, true
	focus := within.focus(&runs, edited)
	if len(r.proposal.Command.Playbooks) == 0 {
		return planFound(r, options, of, runs, focus)
	}
	resolver, err := r.resolver(options, of)
	if err != nil {
		return version{}, err
	}
	marked, err := withRepoSecrets(resolver, r.proposal)
	if err != nil {
		return version{}, err
	}
	runs.ExtraVars = runOptions(marked, false).ExtraVars
	p, err := walk.Plan(resolver, runs, focus)
	if err != nil {
		return version{}, err
	}
	return version{plans: []*plan.Plan{p}}, nil
}

func planFound(r *reading, options Options, of *release.Release, runs vars.Options, focus plan.Focus) (version, error) {
	found, err := discover.Find(discover.Request{Docs: r.docs, Command: r.proposal.Command, Snapshot: options.InventorySnapshot, Release: of})
	if err != nil {
		return version{}, err
	}
	all, planner := version{failed: map[string]error{}}, resolvers{}
	found.Cover(func(wave []*discover.Run) (failures []error) {
		for _, run := range wave {
			p, err := planner.plan(run, runs, focus, len(run.Fleet.Hosts()) == 0)
			if failures = append(failures, err); err != nil {
				all.failed[run.Playbook.File.Name] = err
			} else {
				all.plans = append(all.plans, p)
			}
		}
		return failures
	})
	for _, fault := range found.Faults {
		if fault.Rejected && all.failed[fault.File] == nil {
			all.failed[fault.File] = errors.New(fault.Detail)
		}
	}
	return all, found.Fatal
}

// changedButUnread has the files that differ and whose effect no plan shows: encrypted or broken ones, inventory scripts, plugins, and lists of roles to install.
func (v *versions) changedButUnread() (changed []Step) {
	seen := map[string]bool{}
	compare := func(path, why string) {
		if !seen[path] && v.edited(path) {
			seen[path], changed = true, append(changed, Step{File: v.now.File(path).Name, Note: "it has changed; " + why})
		}
	}
	for _, p := range slices.Concat(v.After, v.Before) {
		for _, gap := range p.Gaps {
			if gap.Pos.FileName() != "" && (gap.Part == value.InVault || gap.Part == value.InInventory || gap.Cause == value.Unparsable) {
				compare(gap.Pos.File.Path, strings.Replace(gap.Words, gap.Pos.FileName(), "it", 1))
			}
		}
		for _, folder := range p.PluginFolders {
			for path, entry := range v.now.Tree(folder, repo.Anywhere) {
				if entry.Type.IsRegular() {
					compare(path, "the gate runs no plugin")
				}
			}
		}
		for _, path := range p.Resolver.Project.Requirements() {
			compare(path, "both versions are planned with the roles that are installed now")
		}
	}
	return changed
}

// unreadRoles says that a variable which changes may be read by what is not installed.
func unreadRoles(plans []*plan.Plan) []Step {
	for _, p := range plans {
		for _, gap := range p.Gaps {
			if place := source.PlaceOf(gap.Pos); gap.HidesTasks && gap.Cause == value.NotInstalled {
				return []Step{{File: place.File, Line: place.Line, Note: gap.Words + ", and may read the variables above"}}
			}
		}
	}
	return nil
}
