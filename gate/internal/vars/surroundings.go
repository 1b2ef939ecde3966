package vars

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// surroundings are those of the scope that has last read a variable. What lasts holds for them.
type surroundings struct {
	play       *Play
	inventory  *inventory.Inventory
	frame      *Frame
	task       *playbook.Task
	connection *value.Value
	loop       *Layer
	attempts   []*Attempt
	guards     []*Guard
}

// circumstance is a part of the surroundings that is no variable.
type circumstance uint8

const (
	searchPath circumstance = iota
	attemptsUnderWay
)

// catchUp outdates the readings that rest on something in which the scope differs from the last one.
func (s *Scope) catchUp() {
	l := &s.Run.lasting
	was := &l.around
	if was.play != s.play || was.inventory != s.Run.Inventory {
		l.forget()
		*was = surroundings{play: s.play, inventory: s.Run.Inventory, frame: s.Frame, task: s.Task, connection: s.Keyword("connection")}
	}
	if was.frame != s.Frame || was.task != s.Task {
		s.catchUpWithTask()
	}
	if !slices.Equal(was.guards, s.Guards) {
		start := sharedStart(was.guards, s.Guards)
		l.changeGuards(was.guards[start:])
		l.changeGuards(s.Guards[start:])
		was.guards = s.Guards
	}
	if s.hostOnly {
		// It sees no loop, and what it makes of attempts does not last.
		return
	}
	if was.loop != s.loop {
		l.changeLayers(was.loop, s.loop)
		was.loop = s.loop
	}
	if !slices.Equal(was.attempts, s.attempts) {
		l.changeCircumstance(attemptsUnderWay)
		was.attempts = s.attempts
	}
}

func (s *Scope) catchUpWithTask() {
	l := &s.Run.lasting
	was := &l.around
	if was.task.Vars != s.Task.Vars {
		l.changeVariables(was.task.Vars)
		l.changeVariables(s.Task.Vars)
	}
	l.changeRung(was.frame.includeParams, s.Frame.includeParams)
	l.changeRung(was.frame.blockVars, s.Frame.blockVars)
	before, now := cmp.Or(was.frame.Role, &noRole), cmp.Or(s.Frame.Role, &noRole)
	if before != now {
		l.changeRung(before.params, now.params)
		l.changeRung(before.vars, now.vars)
		l.changeRung(before.defaults, now.defaults)
		l.changeVariable("role_name")
		l.changeVariable("role_path")
	}
	if before != now || was.task.Pos.File != s.Task.Pos.File {
		l.changeCircumstance(searchPath)
	}
	connection := s.Keyword("connection")
	if connection != was.connection {
		l.changeVariable("ansible_connection")
	}
	was.frame, was.task, was.connection = s.Frame, s.Task, connection
}

// changeRung leaves alone the layers that both stacks start or end with.
func (l *lasting) changeRung(before, now []*Layer) {
	start := sharedStart(before, now)
	before, now = before[start:], now[start:]
	for len(before) > 0 && len(now) > 0 && before[len(before)-1] == now[len(now)-1] {
		before, now = before[:len(before)-1], now[:len(now)-1]
	}
	l.changeLayers(before...)
	l.changeLayers(now...)
}

func (l *lasting) changeLayers(layers ...*Layer) {
	for _, layer := range layers {
		if layer != nil {
			l.changeVariables(layer.vars)
		}
	}
}

func (l *lasting) changeGuards(guards []*Guard) {
	for _, guard := range guards {
		l.changeCircumstance(guard.identity())
	}
}

func sharedStart[T comparable](a, b []T) (length int) {
	for length < min(len(a), len(b)) && a[length] == b[length] {
		length++
	}
	return length
}
