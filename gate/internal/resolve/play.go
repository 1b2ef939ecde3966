package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// playState is one play as it is walked.
type playState struct {
	*playbook.Play
	Run *Run

	hosts *HostSet
	// order is the hosts as the pattern gives them.
	order []inventory.HostID
	// shuffled says that any host may be the first.
	shuffled bool
	names    *value.Value
	tags     selection

	// gathers says that the play starts by gathering facts.
	gathers bool
	// failedOutput has the marks of what a task that fails into a rescue may have printed.
	failedOutput value.Marks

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

// runPlay takes the scope of a play that has no hosts yet.
func (s *Scope) runPlay() {
	p := s.play
	p.sharedFiles = store{}
	s.Run.notePlugins(p.Dir)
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
		s.play.gathers, s.Run.hostFacts.gathered, s.Run.hostFacts.contacted = true, true, true
	}
}
