package vars

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// LoadVarsFiles loads the play's vars_files: first with no host, and again for each class of hosts if a name is a template.
func (s *Scope) LoadVarsFiles() {
	p := s.play
	if s.host == noHost {
		loaded := store{}
		s.varsFiles(loaded)
		p.sharedFiles = loaded
	} else if slices.ContainsFunc(p.VarsFiles, func(entry *value.Value) bool { return s.Run.prepare("", entry).dynamic }) {
		p.hostFiles = store{}
		s.Each(func(one *Scope) { one.varsFiles(p.hostFiles) })
	}
}

// varsFiles loads the play's vars_files into st. A name may use the files before it.
func (s *Scope) varsFiles(st store) {
	var loaded []*Layer
	inner := s.View()
	play := *s.play
	play.sharedFiles, play.hostFiles, inner.play = nil, nil, &play
	inner.beforeTasks = true
	for _, entry := range s.play.VarsFiles {
		first := len(loaded)
		for _, written := range playbook.AsList(entry) {
			play.vars, inner.memo = above(s.play.vars, loaded...), memo{}
			layers, found := s.varsFile(inner.Evaluate("vars_files", written))
			// A fallback goes beneath the files that may have been found before it, and is not read if one was.
			if len(loaded) > first {
				for i, l := range layers {
					layers[i] = s.Run.Chosen(l, []*Guard{Unsure(value.RunTimeName.Because("whether an earlier file of the list is found"))})
				}
			}
			if loaded = slices.Insert(loaded, first, layers...); found {
				break
			}
		}
	}
	for _, l := range loaded {
		for _, entry := range l.vars.Entries() {
			st.put(nil, s.Hosts(), l.binding(entry))
		}
	}
}

// varsFile loads the files that one name may mean, and reports whether one was surely found.
func (s *Scope) varsFile(name *Reading) (layers []*Layer, found bool) {
	undefined := name.Value.Kind == value.Undefined && !name.InDoubt() && len(name.Value.Marks.From(value.FromFact)) == 0
	if undefined && !s.Run.Lenient || !name.Value.Known() && s.host == noHost {
		return nil, false
	}
	dirs := []string{s.play.Dir + "/vars", s.play.Dir}
	if name.Value.Kind == value.String && s.Run.Project.Find(name.Value.Text, dirs, s.Run.Project.AnyFile) == "" && !s.Run.Project.Escapes(name.Value, dirs) {
		s.Decide(Choosing, No, name)
		return nil, false
	}
	files, guards := s.ChooseFiles(name, dirs, value.InVarsFile)
	for _, file := range files {
		vars, err := s.Run.Project.Vars(file)
		if errors.Is(err, secret.ErrNoKey) {
			s.play.Blind(value.PlayVarsFiles, s.Run.SealedFile(file))
		} else if !s.Run.Fail(err) {
			layers = above(layers, s.Run.Chosen(s.Run.Layer(vars, value.PlayVarsFiles, ""), guards))
		}
	}
	return layers, AllSure(guards)
}
