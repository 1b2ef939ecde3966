package vars

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/names"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// lasting keeps the readings of variables from task to task, each until something that it rests on has changed.
type lasting struct {
	dependencies
	around  surroundings
	byClass map[classKey]kept
	// passing counts the reads that no dependency stands for, and that may give something else at another task.
	passing int
}

// kept is a reading with the hosts that it holds for.
type kept struct {
	settled
	// among is the hosts that it holds for, unless it is particular.
	among *inventory.HostSet
	// narrowed is the class as the reading has left it, and splitOff the rest of the class as it was.
	narrowed *inventory.HostSet
	splitOff []*inventory.HostSet
}

// classKey is a variable for one class, in one view. A class of one goes by its host, since equal sets may be different values.
type classKey struct {
	variable               *dependency
	hosts                  *inventory.HostSet
	host                   inventory.HostID
	hostOnly, afterFailure bool
}

func (s *Scope) classKey(variable *dependency, hosts *inventory.HostSet) classKey {
	if hosts.Len() == 1 {
		hosts = nil
	}
	return classKey{variable, hosts, s.host, s.hostOnly, s.afterFailure}
}

// forget is for a change that any reading may rest on.
func (l *lasting) forget() {
	l.changeAll()
	l.byClass = nil
}

// changeMatching is for a write to any name that fits. Those that fit an earlier write of the kind have read its pattern.
func (l *lasting) changeMatching(pattern value.Pattern) {
	if l.circumstances[pattern] == nil {
		l.forget()
	}
	l.change(lazy.At(&l.circumstances, any(pattern)))
}

func (s *Scope) notePassing() { s.Run.lasting.passing++ }

func (s *Scope) usesLasting() bool {
	return s.Task != nil && s.host != noHost && len(s.ignored) == 0 && s.Run.varsRoot == "top"
}

// lastingVariable returns a reading that still holds here, or nil. It parts the class as that reading did.
func (s *Scope) lastingVariable(variable *dependency) *Reading {
	l := &s.Run.lasting
	if !s.usesLasting() || variable.writtenAt == s.Order {
		return nil
	}
	s.catchUp()
	found := variable.forAll
	if s.hostOnly || s.afterFailure || !l.holds(found.settled) || !covers(found.among, s.Hosts()) {
		if found = l.byClass[s.classKey(variable, s.Hosts())]; !l.holds(found.settled) {
			return nil
		}
		if len(found.splitOff) > 0 {
			s.Class.hosts, s.Class.rest = found.narrowed, append(s.Class.rest, found.splitOff...)
		}
	}
	if found.particular || !covers(found.among, s.Class.among) {
		s.Class.particular++
	}
	s.Run.noteReusedInTurn(found.Reading)
	return found.Reading
}

func covers(all, some *inventory.HostSet) bool {
	return all == some || all != nil && some.Without(all) == nil
}

// keepLasting reports whether a new reading can be kept. before is the class as the reading found it.
func (s *Scope) keepLasting(done settled, before Class) bool {
	l := &s.Run.lasting
	if done.passing || done.hasTable || !s.usesLasting() || !s.records() {
		return false
	}
	made := kept{settled: done, among: s.Class.among}
	if !done.particular && made.among != nil && !s.hostOnly && !s.afterFailure {
		done.of.forAll = made
		return true
	}
	lazy.Put(&l.byClass, s.classKey(done.of, s.Hosts()), made)
	if made.narrowed, made.splitOff = s.Hosts(), s.Class.rest[len(before.rest):]; len(made.splitOff) > 0 {
		l.byClass[s.classKey(done.of, before.hosts)] = made
	}
	return true
}

// noteDefinitionsRead is for a look at the ladder that is no reading of the variable.
func (s *Scope) noteDefinitionsRead(name string) {
	if l := &s.Run.lasting; l.reader != nil {
		variable := l.variable(name)
		if l.read(variable); variable.writtenAt == s.Order {
			s.notePassing()
		}
	}
}

// noteResolved counts a variable as passing where its definitions may change with no dependency to show it.
func (s *Scope) noteResolved(name string, bindings []Binding) {
	last := len(bindings) - 1
	isDefined := last >= 0 && !bindings[last].Maybe && bindings[last].Level > value.CommandLineOption
	if !hasLastingName(name) && (!isDefined || !names.DecidesConnection(name)) {
		s.notePassing()
	}
}

var lastingMagic = lazy.Set("groups group_names hostvars inventory_hostname inventory_hostname_short inventory_dir omit playbook_dir role_name role_path ansible_check_mode ansible_connection")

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
