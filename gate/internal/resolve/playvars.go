package resolve

import (
	"errors"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func (p *playState) filesFor(host inventory.HostID) store {
	if host == noHost || p.hostFiles == nil {
		return p.sharedFiles
	}
	return p.hostFiles
}

// prompts gives each prompt its default, as a run with no terminal does.
func (s *Scope) prompts() {
	for _, prompt := range s.play.Prompts {
		answer := value.NewUnknown("the answer to a prompt", nil)
		like := Binding{Definition: value.Definition{Level: value.PlayPrompt}}
		if prompt.Default != nil && !prompt.Hashed {
			s.Run.graph.define(prompt.Name.Text, prompt.Default)
			reading := s.view().Evaluate(prompt.Name.Text, prompt.Default)
			answer, like.Causes = freeze(value.Concat(reading.Value)), []*Reading{reading}
		}
		vars := value.NewMapping(1)
		vars.Set(prompt.Name, answer)
		s.Run.graph.defineAll(vars)
		s.play.vars = above(s.play.vars, &layer{vars, like})
	}
}

// varsFiles loads the play's vars_files into st. A name may use the files before it.
func (s *Scope) varsFiles(st store) {
	var loaded []*layer
	inner := s.view()
	play := *s.play
	play.sharedFiles, play.hostFiles, inner.play = nil, nil, &play
	inner.beforeTasks = true
	for _, entry := range s.play.VarsFiles {
		for _, written := range playbook.AsList(entry) {
			play.vars, inner.memo = above(s.play.vars, loaded...), memo{}
			layers, found := s.varsFile(inner.Evaluate("vars_files", written))
			if loaded = append(loaded, layers...); found {
				break
			}
		}
	}
	for _, l := range loaded {
		for _, entry := range l.vars.Entries() {
			st.put(nil, s.class.hosts, l.binding(entry))
		}
	}
}

// varsFile loads the files that one name may mean, and reports whether one was surely found.
func (s *Scope) varsFile(name *Reading) (layers []*layer, found bool) {
	undefined := name.Value.Kind == value.Undefined && name.Doubt == "" && len(name.Value.Marks.From(value.FromFact)) == 0
	if undefined && !s.Run.Lenient || !name.Value.Known() && s.host == noHost {
		return nil, false
	}
	dirs := []string{s.play.Dir + "/vars", s.play.Dir}
	if name.Value.Kind == value.String && s.find(name.Value.Text, dirs, s.anyFile) == "" && !s.Escapes(name.Value, dirs) {
		s.decide(Choosing, No, name)
		return nil, false
	}
	files, guards := s.chooseFiles(name, dirs, false)
	for _, file := range files {
		vars, err := s.Run.Project.Vars(file)
		if errors.Is(err, secret.ErrNoKey) {
			s.play.blind(value.PlayVarsFiles, s.Run.sealedFile(file))
		} else if !s.Run.fail(err) {
			layers = above(layers, s.Run.chosen(s.Run.layer(vars, value.PlayVarsFiles, ""), guards))
		}
	}
	return layers, allSure(guards)
}
