package discover

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/source"
)

// Run is one playbook with one inventory.
type Run struct {
	Playbook *Playbook
	Fleet    *Fleet
	// Command asks for the tasks tagged never too, since some command does.
	Command *proposal.Command
	// covers has the real paths of the playbook and of those that it imports.
	covers map[string]bool
}

// Cover hands attempt first the runs of the playbooks that no other imports, then any that those did not get through.
// attempt returns the error of each.
func (a *Repo) Cover(attempt func([]*Run) []error) {
	imported, done := map[string]bool{}, map[string]bool{}
	for _, p := range a.Playbooks {
		p.reach(imported)
	}
	var failure error
	wave := slices.DeleteFunc(slices.Clone(a.Playbooks), func(p *Playbook) bool { return imported[a.Workspace.Real(p.File.Path)] })
	for a.Fatal == nil {
		runs := a.pair(wave, done)
		failures := attempt(runs)
		wave = nil
		for i, r := range runs {
			if failures[i] != nil {
				a.noteFailure(r, failures[i])
				failure, wave = cmp.Or(failure, failures[i]), append(wave, r.Playbook.imports()...)
				continue
			}
			a.Runs = append(a.Runs, r)
			r.Fleet.noteDirs(r.Playbook)
			maps.Copy(done, r.covers)
		}
		if len(wave) > 0 {
			continue
		}
		// What is left imports itself, by way of others.
		i := slices.IndexFunc(a.Playbooks, func(p *Playbook) bool { return !done[a.Workspace.Real(p.File.Path)] })
		if i < 0 {
			break
		}
		wave = a.Playbooks[i : i+1]
	}
	if len(a.Command.Playbooks) > 0 && len(a.Runs) == 0 {
		a.Fatal = cmp.Or(a.Fatal, failure)
	}
}

// noteFailure does not hold the size of a run against a playbook that the audit found by itself:
// with no extra vars, and often no inventory, the walk takes every branch at once, as no real run does.
func (a *Repo) noteFailure(r *Run, err error) {
	passed, isLimit := errors.AsType[*source.LimitError](err)
	tooWide := isLimit && (passed.Limit == source.RunTemplates || passed.Limit == source.TemplateSteps || passed.Limit == source.RunSteps && len(r.Fleet.Hosts()) == 0)
	if !tooWide || len(a.Command.Playbooks) > 0 {
		a.Reject(r.Playbook.File, err)
		return
	}
	a.fault(r.Playbook.File, errors.New("with no command to narrow it, the playbook is past the "+passed.Limit.Name+" limit"), false)
}

// pair pairs each playbook that is not done with its inventories.
func (a *Repo) pair(playbooks []*Playbook, done map[string]bool) []*Run {
	var runs []*Run
	for _, p := range playbooks {
		path := a.Workspace.Real(p.File.Path)
		if done[path] {
			continue
		}
		done[path] = true
		covers := map[string]bool{path: true}
		if p.reach(covers); a.isIndexOnly(p, len(covers)) {
			runs = append(runs, a.pair(p.imports(), done)...)
			continue
		}
		if twin := slices.IndexFunc(runs, func(r *Run) bool { return r.Playbook.isTwinOf(p) }); twin >= 0 {
			runs[twin].covers[path] = true
			continue
		}
		for _, f := range a.fleetsFor(p) {
			runs = append(runs, &Run{Playbook: p, Fleet: f, Command: a.commandFor(p), covers: covers})
		}
	}
	return runs
}

// isTwinOf is true of two names in one folder for the same playbook, as when one is kept after a renaming.
func (p *Playbook) isTwinOf(other *Playbook) bool {
	onlyImport := func(of *Playbook) string {
		plays, _ := of.Home.Playbook(of.File.Path)
		if len(plays) != 1 || plays[0].Import == nil || plays[0].Vars.Len()+len(plays[0].When)+len(plays[0].Tags) > 0 {
			return ""
		}
		return plays[0].Import.Text
	}
	return p.dir() == other.dir() && onlyImport(p) != "" && onlyImport(p) == onlyImport(other)
}

// isIndexOnly is true of a playbook that only leads to others, which are better walked apart: because a run picks one
// of them, and each is found anyway, or because they are many, and one stand-in would carry what each sets into the next.
func (a *Repo) isIndexOnly(p *Playbook, reached int) bool {
	const many = 8
	plays, err := p.Home.Playbook(p.File.Path)
	if err != nil || slices.ContainsFunc(plays, func(play *playbook.Play) bool { return play.Import == nil || play.Vars.Len()+len(play.When) > 0 }) {
		return false
	}
	chosen := slices.DeleteFunc(slices.Clone(plays), func(play *playbook.Play) bool { return !jinja.IsTemplate(play.Import) })
	if len(chosen) == len(plays) {
		return len(a.Command.Playbooks) == 0
	}
	return reached >= many && len(p.imports()) == len(plays) &&
		!slices.ContainsFunc(a.fleetsFor(p), func(f *Fleet) bool { return len(f.Hosts()) > 0 })
}

func (f *Fleet) noteDirs(p *Playbook) {
	for _, play := range p.Plays() {
		if !slices.Contains(f.Dirs, play.Dir) {
			f.Dirs = append(f.Dirs, play.Dir)
		}
	}
}

func (a *Repo) commandFor(p *Playbook) *proposal.Command {
	command := *a.Command
	command.Playbooks = []string{p.File.Path}
	if !command.Has("--tags") {
		command.Options = append(slices.Clip(command.Options), proposal.Option{Name: "--tags", Value: "all,never", HasValue: true})
	}
	return &command
}
