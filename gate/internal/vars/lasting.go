package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// lasting is what holds from one task of a role to the next, and needs no second look: most variables rest on nothing
// that a task, a block or a loop sets. Whatever else could change one calls forget.
type lasting struct {
	setting lastingSetting
	// era counts the times that all was forgotten.
	era    int
	forAll map[*inventory.HostSet]*worked
	forOne map[inventory.HostID]*worked
	// isLocal has each name that was read or set so far. It is true once a task, a block or a loop has set it.
	isLocal     map[string]bool
	localTables map[*value.Mapping]bool
	// passing counts the reads that may give something else at another task.
	passing int
}

// lastingSetting is what two tasks must have in common.
type lastingSetting struct {
	play       *Play
	role       *Role
	inventory  *inventory.Inventory
	connection *value.Value
}

// lastingView is the part of lasting that one class may use.
type lastingView struct {
	era            int
	forAll, forOne *worked
}

func (l *lasting) forget() {
	for _, shelf := range l.forAll {
		*shelf = worked{}
	}
	for _, shelf := range l.forOne {
		*shelf = worked{}
	}
	l.forAll, l.forOne = nil, nil
	l.era++
}

// useLasting lets a class, as it starts on a task, take and leave what lasts.
func (s *Scope) useLasting() {
	l := &s.Run.lasting
	if s.Task == nil || s.host == noHost || s.ignored != nil || s.Run.varsRoot != "top" {
		return
	}
	s.Run.Layer(s.Task.Vars, value.TaskVars, "")
	if setting := (lastingSetting{s.play, s.Frame.Role, s.Run.Inventory, s.Keyword("connection")}); setting != l.setting {
		l.forget()
		l.setting = setting
	}
	view := &s.stack.lasting
	if view.era = l.era; s.Class.among != nil {
		view.forAll = shelfAt(&l.forAll, s.Class.among)
	}
	if s.Hosts().Len() == 1 {
		view.forOne = shelfAt(&l.forOne, s.host)
	}
}

func shelfAt[K comparable](shelves *map[K]*worked, key K) *worked {
	if (*shelves)[key] == nil {
		lazy.Put(shelves, key, &worked{})
	}
	return (*shelves)[key]
}

func (s *Scope) lastingShelves() (forAll, forOne *worked) {
	if view := &s.stack.lasting; view.era == s.Run.lasting.era && !s.hostOnly && !s.afterFailure {
		return view.forAll, view.forOne
	}
	return nil, nil
}

func (s *Scope) notePassing() { s.Run.lasting.passing++ }

// noteLocal is told of each name that a task, a block or a loop sets.
func (l *lasting) noteLocal(name string) {
	isLocal, seen := l.isLocal[name]
	if isLocal {
		return
	}
	// Whether facts are the control node's own hangs on the connection.
	if lazy.Put(&l.isLocal, name, true); seen || name == "ansible_connection" {
		l.forget()
	}
}

func (l *lasting) noteLocals(vars *value.Mapping) {
	for _, entry := range vars.Entries() {
		l.noteLocal(entry.Key.Text)
	}
}

// noteResolved counts a variable as passing, unless only forget can change which definitions it has.
func (s *Scope) noteResolved(name string, bindings []Binding) {
	l := &s.Run.lasting
	isLocal, seen := l.isLocal[name]
	if !seen {
		lazy.Put(&l.isLocal, name, false)
	}
	if isLocal || !hasLastingName(name) || slices.ContainsFunc(bindings, func(b Binding) bool { return b.hangsOn != nil }) {
		s.notePassing()
	}
}

var lastingMagic = lazy.Set("groups group_names hostvars inventory_hostname inventory_hostname_short inventory_dir omit playbook_dir role_name role_path ansible_check_mode")

// hasLastingName is false of what Ansible itself may set anew for a task or a template file.
func hasLastingName(name string) bool {
	switch names.Class(name) {
	case names.Plain:
		return name != "environment" && !strings.HasPrefix(name, "template_")
	case names.Fact:
		return true
	}
	return lastingMagic()[name]
}
