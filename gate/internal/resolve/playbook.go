package resolve

import (
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// imported is one import_playbook on the way to a play.
type imported struct {
	*playbook.Play
	guards []*Guard
}

// playbook walks the plays of one file. imports are those that led to it, outermost first.
func (r *Run) playbook(path string, imports []imported) {
	plays, err := r.Project.Playbook(path)
	if len(imports) > source.IncludeDepth.Max {
		err = source.IncludeDepth.Exceeded(imports[len(imports)-1].Pos)
	}
	if r.fail(err) {
		return
	}
	var ahead sync.WaitGroup
	// The files that a digest covers must not depend on timing.
	defer ahead.Wait()
	for i, play := range plays {
		if !r.spend(play.Pos) {
			return
		}
		// The first play has every core read its hosts' files. The roles of the others are read beside the walk.
		switch i {
		case 0:
			r.Project.Prefetch(play)
		case 1:
			ahead.Go(func() { r.Project.PrefetchQuietly(plays[1:]) })
		}
		if s := r.enter(play, imports); play.Import != nil {
			s.importPlaybook(imports)
		} else {
			s.runPlay()
		}
	}
}

// enter returns the scope of a play before it has hosts.
func (r *Run) enter(play *playbook.Play, imports []imported) *Scope {
	p := &playState{Play: play, Run: r, tags: selection{r.runTags(), r.SkipTags()}}
	p.vars = above(nil, r.layer(play.Vars, value.PlayVars, ""))
	for _, outer := range slices.Backward(imports) {
		p.vars = above(p.vars, r.layer(outer.Vars, value.PlayVars, ""))
	}
	s := (&Scope{Run: r, play: p, frame: &frame{}}).over(nil)
	for _, outer := range imports {
		s.frame = s.enclose(s.frame, nil, &outer.Node, nil)
		s.guards = append(s.guards, outer.guards...)
	}
	s.frame = s.enclose(s.frame, nil, &play.Node, nil)
	s.Dependence()
	return s
}

func (s *Scope) importPlaybook(imports []imported) {
	play, dirs := s.play.Play, []string{s.play.Dir}
	s.Run.graph.linkValue(s.Run.graph.ofKeywords(play.Keywords), play.Import)
	name := s.Evaluate("import_playbook", play.Import)
	var paths []string
	truth := Yes
	switch {
	case s.leaves(name, dirs):
		s.Run.gap(name.Pos, "playbook", "a playbook outside the repo is not read", true)
	case name.Value.Known():
		if path := s.Run.Project.FindPlaybook(name.Value.Str(), play.Dir); path != "" {
			paths = []string{path}
		} else if playbook.IsCollectionName(name.Value.Str()) && s.Run.Project.HasRequirements(play.Dir) || s.Run.Lenient {
			s.Run.gap(name.Pos, "playbook", "the playbook "+play.Import.Str()+" is not installed", true)
		} else {
			s.Run.fail(notFound(name))
		}
	default:
		s.needsValue(name)
		paths, _ = s.locate(name, dirs, s.dataFile)
		paths = slices.DeleteFunc(paths, func(path string) bool { return !s.Run.mayImport(path, play, imports) })
		s.Run.gap(name.Pos, "include", OnlyARun+"playbook "+describeName(name)+" is, so every one that fits is taken", len(paths) == 0 || isOpenEnded(name.Value))
		truth = Maybe
	}
	for _, path := range paths {
		s.Run.playbook(path, append(slices.Clip(imports), imported{play, s.decide(Choosing, truth, name)}))
	}
}

func (r *Run) mayImport(path string, from *playbook.Play, imports []imported) bool {
	content, err := r.Project.Document(path)
	return err == nil && playbook.IsPlaybook(content) && path != from.Pos.File.Path &&
		!slices.ContainsFunc(imports, func(outer imported) bool { return outer.Pos.File.Path == path })
}

// needsValue stops the walk where Ansible would refuse to start the play.
func (s *Scope) needsValue(reading *Reading) {
	if missing := reading.Value.Missing(); missing.Kind == value.Undefined && reading.Doubt == "" && !s.Run.Lenient {
		s.Run.fail(source.Errorf(reading.Pos, "%s needs %s, which is undefined; give it with -e", reading.Name, missing.Text))
	}
}

func (r *Run) inventoryAlone() {
	dir := r.workspace().Dir
	if given := r.Command.Value("--playbook-dir"); given != "" {
		dir = r.workspace().Abs(given)
	}
	s := r.enter(&playbook.Play{Dir: dir, Hosts: value.NewString("all")}, nil)
	if s = s.selectHosts(); s != nil {
		s.tell(r.Hooks.PlayStart)
	}
}
