package walk

import (
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/vars"
)

// playState is the progress of one play.
type playState struct {
	*vars.Play
	planned *plan.Play
	// collection is the walker's when the play was loaded.
	collection string
	tags       vars.TagSelection
	handlers   []*handler
	stops      []stop
	// ended has the stops that end_play has made, which hold for later batches too.
	ended []stop
	// guessed has each task file that was walked as one that a name with a hole may stand for.
	guessed map[string]bool
	// finished has the hosts on which each role has run, by its identity.
	finished map[string]*inventory.HostSet
	// begun has those that may have run on some host.
	begun map[string]bool
	// attempted has where a failure may have kept each from running to its end.
	attempted map[string]*attempt
}

// runPlay starts in a play that has no hosts yet.
func (s cursor) runPlay() {
	s.notePlugins(s.Play.Dir)
	s.LoadVarsFiles()
	s.AnswerPrompts()
	sections := s.compilePlay()
	s, ok := s.moved(s.View()).selectHosts()
	if !ok {
		return
	}
	s.LoadVarsFiles()
	s.gatherFacts()
	s.recordPlayStart()
	s.runBatches(sections[:])
	s.moved(s.View()).recordPlayEnd()
}

func (s cursor) compilePlay() [3][]*node {
	p, c := s.play, s.compiler()
	var roles []*node
	var entries []*vars.Role
	for _, entry := range p.Roles {
		nodes, uses := c.roleEntry(entry, s.Frame, false)
		roles, entries = append(roles, nodes...), append(entries, uses...)
	}
	publish := func(uses []*vars.Role) {
		for _, use := range uses {
			p.Publish(use, nil, nil)
		}
	}
	if !s.Run.Settings().PrivateRoleVars {
		publish(entries)
	}
	p.addHandlers(c.tasks(p.Handlers, handlerFrame(s.Frame)), false, nil)
	pre, post, main := c.tasks(p.PreTasks, s.Frame), c.tasks(p.PostTasks, s.Frame), c.tasks(p.Tasks, s.Frame)
	publish(*c.imported)
	return [3][]*node{pre, append(roles, main...), post}
}
