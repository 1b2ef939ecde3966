package resolve

import (
	"errors"
	"slices"

	"github.com/vargate/vargate/gate/internal/inventory"
	"github.com/vargate/vargate/gate/internal/project"
	"github.com/vargate/vargate/gate/internal/secret"
	"github.com/vargate/vargate/gate/internal/value"
)

// playState is one play as it is walked.
type playState struct {
	*project.Play
	Run *Run

	hosts *HostSet
	// order is the hosts as the pattern gives them.
	order []inventory.HostID
	names *value.Value
	tags  selection

	// vars holds the play's vars and its prompts.
	vars []*layer
	// sharedFiles are the vars_files as seen with no host, and hostFiles as each host sees them, if that differs.
	sharedFiles, hostFiles     store
	public                     publicRoles
	roleNames, dependencyNames []string
	blindSpots                 []blindSpot
	sealed                     []sealedFor

	handlers []*handler
	stops    []stop
	// mayHaveFailed has the blocks in which a fail task may have run.
	mayHaveFailed map[*frame]bool
	// guessed has the hosts for which each task file was walked as one that a name may stand for.
	guessed map[string]*HostSet
	// finished has the hosts on which each role has run, by its identity.
	finished map[string]*HostSet
}

func (p *playState) name() *value.Value {
	if name := p.Keywords.Get("name"); name != nil {
		return name
	}
	return p.Hosts
}

func (p *playState) hostNames() *value.Value {
	if p.names == nil {
		p.names = p.Run.hostNames(p.order)
	}
	return p.names
}

func (p *playState) blind(level value.Level, reason string) {
	if spot := (blindSpot{level, reason}); !slices.Contains(p.blindSpots, spot) {
		p.blindSpots = append(p.blindSpots, spot)
	}
}

func (p *playState) filesFor(host inventory.HostID) store {
	if host == noHost || p.hostFiles == nil {
		return p.sharedFiles
	}
	return p.hostFiles
}

// runPlay takes the scope of a play that has no hosts yet.
func (s *Scope) runPlay() {
	p := s.play
	p.sharedFiles = store{}
	s.varsFiles(p.sharedFiles)
	s.prompts()
	sections := s.compilePlay()
	if s = s.view().selectHosts(); s == nil {
		return
	}
	if slices.ContainsFunc(p.VarsFiles, func(entry *value.Value) bool { return s.Run.prepare("", entry).dynamic }) {
		p.hostFiles = store{}
		s.Each(func(one *Scope) { one.varsFiles(p.hostFiles) })
	}
	s.gatherFacts()
	s.tell(s.Run.Hooks.PlayStart)
	for _, section := range sections {
		s.steps(section)
		s.flushHandlers()
	}
	s.view().tell(s.Run.Hooks.PlayEnd)
}

func (s *Scope) compilePlay() [3][]*step {
	p, c := s.play, s.compiler()
	var roles []*step
	var entries []*roleUse
	for _, entry := range p.Roles {
		steps, uses := c.roleEntry(entry, s.frame, false)
		roles, entries = append(roles, steps...), append(entries, uses...)
	}
	publish := func(uses []*roleUse) {
		for _, use := range uses {
			p.publish(use, nil)
		}
	}
	if !s.Run.settings().PrivateRoleVars {
		publish(entries)
	}
	p.addHandlers(c.tasks(p.Handlers, handlerFrame(s.frame)), false)
	pre, post, main := c.tasks(p.PreTasks, s.frame), c.tasks(p.PostTasks, s.frame), c.tasks(p.Tasks, s.frame)
	publish(*c.imported)
	return [3][]*step{pre, append(roles, main...), post}
}

func (s *Scope) gatherFacts() {
	fallback := Yes
	if s.Run.settings().Gathering == "explicit" {
		fallback = No
	}
	if s.Flag(s.play.Keywords.Get("gather_facts"), fallback) != No {
		s.Run.hostFacts.gathered, s.Run.hostFacts.contacted = true, true
	}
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
		for _, written := range project.AsList(entry) {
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
	if name.Value.Kind == value.String && s.find(name.Value.Text, dirs, anyFile) == "" && !s.Escapes(name.Value, dirs) {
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
