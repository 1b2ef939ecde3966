package audit

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/flow"
	"github.com/vargate/vargate/gate/internal/source"
)

// run is one playbook, walked with one inventory.
type run struct {
	*flow.Trace
	playbook *foundPlaybook
	fleet    *fleet
	// covers has the real paths of the playbook and of those that it imports.
	covers map[string]bool
	err    error
}

// walkAll walks first the playbooks that no other imports, then any that those walks did not get through.
func (a *auditor) walkAll() {
	imported, done := map[string]bool{}, map[string]bool{}
	for _, p := range a.playbooks {
		p.reach(imported)
	}
	var failure error
	wave := slices.DeleteFunc(slices.Clone(a.playbooks), func(p *foundPlaybook) bool { return imported[a.ws.Real(p.file.Path)] })
	for a.fatal == nil {
		runs := a.plan(wave, done)
		a.followAll(runs)
		wave = nil
		for _, r := range runs {
			if r.err != nil {
				a.noteFailure(r)
				failure, wave = cmp.Or(failure, r.err), append(wave, r.playbook.imports()...)
				continue
			}
			a.runs = append(a.runs, r)
			r.fleet.noteDirs(r.playbook, map[string]bool{})
			maps.Copy(done, r.covers)
		}
		if len(wave) > 0 {
			continue
		}
		// What is left imports itself, by way of others.
		i := slices.IndexFunc(a.playbooks, func(p *foundPlaybook) bool { return !done[a.ws.Real(p.file.Path)] })
		if i < 0 {
			break
		}
		wave = a.playbooks[i : i+1]
	}
	if len(a.Command.Playbooks) > 0 && len(a.runs) == 0 {
		a.fatal = cmp.Or(a.fatal, failure)
	}
}

// noteFailure does not hold the size of a run against a playbook that the audit found by itself:
// with no extra vars, and often no inventory, the walk takes every branch at once, as no real run does.
func (a *auditor) noteFailure(r *run) {
	passed, isLimit := errors.AsType[*source.LimitError](r.err)
	tooWide := isLimit && (passed.Limit == source.RunTemplates || passed.Limit == source.RunSteps && len(r.fleet.hosts()) == 0)
	if !tooWide || len(a.Command.Playbooks) > 0 {
		a.reject(r.playbook.file, r.err)
		return
	}
	a.unread(r.playbook.file, errors.New("with no command to narrow it, the playbook is past the "+passed.Limit.Name+" limit"), false)
}

// plan pairs each playbook that is not done with its inventories.
func (a *auditor) plan(playbooks []*foundPlaybook, done map[string]bool) []*run {
	var runs []*run
	for _, p := range playbooks {
		path := a.ws.Real(p.file.Path)
		if done[path] {
			continue
		}
		done[path] = true
		covers := map[string]bool{path: true}
		if p.reach(covers); a.isIndexOnly(p, len(covers)) {
			runs = append(runs, a.plan(p.imports(), done)...)
			continue
		}
		for _, f := range a.fleetsFor(p) {
			runs = append(runs, &run{playbook: p, fleet: f, covers: covers})
		}
	}
	return runs
}

// isIndexOnly is true of a playbook that only leads to others, which are better walked apart: because a run picks one
// of them, and each is found anyway, or because they are many, and one stand-in would carry what each sets into the next.
func (a *auditor) isIndexOnly(p *foundPlaybook, reached int) bool {
	const many = 8
	plays, err := p.home.Playbook(p.file.Path)
	if err != nil || slices.ContainsFunc(plays, func(play *playbook.Play) bool { return play.Import == nil || play.Vars.Len()+len(play.When) > 0 }) {
		return false
	}
	chosen := slices.DeleteFunc(slices.Clone(plays), func(play *playbook.Play) bool { return !isTemplate(play.Import) })
	if len(chosen) == len(plays) {
		return len(a.Command.Playbooks) == 0
	}
	return reached >= many && len(p.imports()) == len(plays) &&
		!slices.ContainsFunc(a.fleetsFor(p), func(f *fleet) bool { return len(f.hosts()) > 0 })
}

func (f *fleet) noteDirs(p *foundPlaybook, seen map[string]bool) {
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
