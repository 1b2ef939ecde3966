package vars

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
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
		return
	}
	value.NewList(p.VarsFiles...).Walk(func(name *value.Value) {
		if jinja.IsTemplate(name) {
			p.fileNaming.variables = append(p.fileNaming.variables, jinja.Identifiers(name.Text)...)
		}
	})
	s.FollowVarsFiles()
}

// fileNaming is what the names of a play's vars_files rested on when they were last worked out.
type fileNaming struct {
	variables  []string
	role       *Role
	inventory  *inventory.Inventory
	writeCount int
	signature  uint64
}

// FollowVarsFiles loads them anew where their names may have changed. Ansible works those out for every task,
// with the groups and facts that the hosts have by then, and the name and defaults of the task's role.
func (s *Scope) FollowVarsFiles() {
	p, role := s.play, s.Frame.Role
	was := &p.fileNaming
	if len(was.variables) == 0 || was.role == role && was.inventory == s.Run.Inventory && was.writeCount == s.Run.writeCount {
		return
	}
	was.role, was.inventory, was.writeCount = role, s.Run.Inventory, s.Run.writeCount
	view := s.OverAt(p.Hosts, &Frame{}, nil)
	if view.Guards = nil; role != nil {
		view.Frame.Role = new(*role)
		view.Frame.Role.params, view.Frame.Role.vars = nil, nil
	}
	var signature uint64
	for _, name := range was.variables {
		signature = hashed(signature, view.Signature(name, true))
		// A signature has only what files and tasks define under the names that it knows.
		for _, behind := range s.Run.References.Behind(name) {
			if behind == "hostvars" || behind == "ansible_facts" {
				signature = hashed(signature, was.writeCount)
			} else if role != nil && role.magic(behind) != nil {
				signature = hashed(signature, role)
			}
		}
	}
	if signature != was.signature {
		was.signature, p.hostFiles = signature, store{}
		view.Each(func(one *Scope) { one.varsFiles(p.hostFiles) })
		s.Run.lasting.forget()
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
