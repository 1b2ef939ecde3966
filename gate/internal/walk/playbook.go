package walk

import (
	"cmp"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// imported is one import_playbook on the way to a play.
type imported struct {
	*playbook.Play
	guards []*vars.Guard
}

// playbook walks the plays of one file. imports are those that led to it, outermost first.
func (w *walker) playbook(path string, imports []imported) {
	plays, err := w.run.Project.Playbook(path)
	if len(imports) > source.IncludeDepth.Max {
		err = source.IncludeDepth.Exceeded(imports[len(imports)-1].Pos)
	}
	if w.run.Fail(err) {
		return
	}
	var ahead sync.WaitGroup
	// The files that a digest covers must not depend on timing.
	defer ahead.Wait()
	for i, play := range plays {
		if !w.spend(play.Pos) {
			return
		}
		// The first play has every core read its hosts' files. The roles of the others are read beside the walk.
		switch i {
		case 0:
			w.run.Project.Prefetch(play)
		case 1:
			ahead.Go(func() { w.run.Project.PrefetchQuietly(plays[1:]) })
		}
		if s := w.enter(play, imports); play.Import != nil {
			s.importPlaybook(imports)
		} else {
			s.runPlay()
		}
	}
}

// enter stands in a play before it has hosts.
func (w *walker) enter(play *playbook.Play, imports []imported) cursor {
	importers := make([]*playbook.Play, len(imports))
	for i, outer := range imports {
		importers[i] = outer.Play
	}
	variables, scope := w.run.Enter(play, importers)
	s := cursor{Scope: scope, walker: w, play: &playState{Play: variables, collection: w.collection, tags: vars.TagSelection{Run: w.run.EffectiveTags(), Skip: w.run.SkipTags()}}}
	w.order++
	s.Order = w.order
	for _, outer := range imports {
		s.Frame = s.enclose(s.Frame, nil, &outer.Node, nil)
		s.Guards = slices.Concat(s.Guards, outer.guards, s.EditGuards(outer.Pos))
	}
	s.Frame = s.enclose(s.Frame, nil, &play.Node, nil)
	s.Tags = s.Frame.Tags
	s.Dependence()
	return s
}

func (s cursor) importPlaybook(imports []imported) {
	play, dirs, project := s.Play, []string{s.Play.Dir}, s.Run.Project
	s.Run.References.LinkName(play.Keywords, play.Import)
	name := s.Evaluate("import_playbook", play.Import)
	var paths []string
	truth := vars.Yes
	switch {
	case s.Leaves(name, dirs):
		s.Run.Gap(name.Pos, value.InPlaybook, value.OutsideRepo.Because("a playbook outside the repo is not read"), true)
	case name.Value.Known():
		path := s.findPlaybook(name.Value.Str(), play.Dir)
		if file, words := playbook.CutWord(name.Value.Str()); path == "" && words != "" && !s.Run.Release.Refuses(release.NewTemplating) {
			// Older releases ignore what follows the name.
			path = s.findPlaybook(file, play.Dir)
		}
		switch {
		case path != "":
			paths = []string{path}
		case playbook.IsCollectionName(name.Value.Str()) && project.MayInstall(name.Value.Str()) || s.Run.Lenient:
			s.Run.Gap(name.Pos, value.InPlaybook, value.NotInstalled.Because("the playbook "+play.Import.Str()+" is not installed"), true)
		default:
			s.Run.Fail(vars.NotFound(name))
		}
	default:
		s.needsValue(name)
		paths, _ = s.Locate(name, dirs, project.DataFile)
		paths = slices.DeleteFunc(paths, func(path string) bool { return !s.mayImport(path, imports) })
		if truth = vars.Maybe; vars.MayBeUnread(name, paths) {
			s.Run.Gap(name.Pos, value.InInclude, vars.Unnamed("playbook", name), true)
		}
	}
	for _, path := range paths {
		s.playbook(path, append(slices.Clip(imports), imported{play, s.Decide(vars.Choosing, truth, name)}))
	}
}

// findPlaybook returns the path of a playbook, or "".
func (w *walker) findPlaybook(name, dir string) string {
	path, collection := w.run.Project.LocatePlaybook(name, dir, w.startedIn)
	w.collection = cmp.Or(collection, w.collection)
	return path
}

func (s cursor) mayImport(path string, imports []imported) bool {
	content, err := s.Run.Project.Document(path)
	return err == nil && playbook.IsPlaybook(content) && path != s.Play.Pos.File.Path &&
		!slices.ContainsFunc(imports, func(outer imported) bool { return outer.Pos.File.Path == path })
}

// needsValue stops the walk where Ansible would refuse to start the play.
func (s cursor) needsValue(reading *vars.Reading) {
	if missing := reading.Value.Missing(); missing.Kind == value.Undefined && !reading.InDoubt() && !s.Run.Lenient {
		s.Run.Fail(source.Errorf(reading.Pos, "%s needs %s, which is undefined; give it with -e", reading.Name, missing.Text))
	}
}

func (w *walker) inventoryAlone() {
	dir := w.run.Workspace().Dir
	if given := w.run.Command.Value("--playbook-dir"); given != "" {
		dir = w.run.Workspace().Abs(given)
	}
	if s, ok := w.enter(&playbook.Play{Dir: dir, Hosts: value.NewString("all")}, nil).selectHosts(); ok {
		s.recordPlayStart()
	}
}
