package vars

import (
	"cmp"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// Write is a variable that a task sets.
type Write struct {
	Binding
	// Hosts, if set, receive it in place of the task's own.
	Hosts *inventory.HostSet
	// Cacheable says that it goes among the host's facts too.
	Cacheable bool
	// Pattern is set where only a run can tell the name, and matches all that it may be.
	Pattern value.Pattern
}

// unnamedWrite is a committed Write that has a Pattern.
type unnamedWrite struct {
	Write
	hosts *inventory.HostSet
}

// LateWrites counts the times that an override has newly reached a variable after something referred to it.
// Where it grows during tasks that a run may repeat, they could read something new the next time.
func (r *Run) LateWrites() int { return len(r.lateWrites) }

// StartTask readies the scope for the writes of its task.
func (s *Scope) StartTask() { s.pending = new([]Write) }

// Pending is what the task has set so far, and has yet to commit.
func (s *Scope) Pending() []Write { return *s.pending }

// Withdraw takes back what the task has set under a name.
func (s *Scope) Withdraw(name string) {
	*s.pending = slices.DeleteFunc(*s.pending, func(w Write) bool { return w.Name == name })
}

// Set makes a write that later turns of the loop see at once, and later tasks once it is committed.
func (s *Scope) Set(w Write) {
	if w.Binding = w.Under(s.Guards); w.Level == value.SetFact && w.Pattern == "" && s.Task.Module == "set_fact" {
		s.absorbEarlierTurn(&w)
	}
	*s.pending = append(*s.pending, w)
	variable := s.Run.lasting.variable(w.Name)
	variable.writtenAt = s.Order
	s.Run.lasting.change(variable)
	s.Run.noteSetInTurn(w)
	graph, marks := s.Run.References, w.Marks
	if w.Level == value.SetFact {
		marks = marks.Union(w.Value.AllMarks())
	}
	if w.Pattern != "" {
		graph.DefineUnnamed(w.Pattern, w.Value, marks)
	} else {
		graph.MarkAt(w.Name, w.Pos, marks)
		graph.NoteMarking(references.Marking{Name: w.Name, Pos: w.Pos}, s.Run.mayEndEarly)
	}
	if w.Pattern != "" || graph.IsReferredTo(w.Name) {
		s.noteLateWrite(w.Binding)
	}
}

type lateWrite struct {
	task           *playbook.Task
	host           inventory.HostID
	name, override string
}

// noteLateName is noteLateWrite for the name of a new host or group.
func (s *Scope) noteLateName(name *value.Value) {
	s.noteLateWrite(Binding{Definition: value.Definition{Name: "groups", Value: name}})
}

func (s *Scope) noteLateWrite(binding Binding) {
	graph, held := s.Run.References, binding.Value.AllMarks().Overrides().Names()
	for _, entry := range s.Run.ExtraVars.Entries() {
		// What include_vars sets is not yet filled in, so only its references show what it holds.
		name := entry.Key.Text
		if slices.Contains(held, name) || binding.Level == value.IncludeVars && graph.Reaches(name, graph.OfVariable(binding.Name)) {
			lazy.Put(&s.Run.lateWrites, lateWrite{s.Task, s.host, binding.Name, name}, true)
		}
	}
}

// Commit stores a write for hosts. possibly says that they may not receive it.
func (s *Scope) Commit(w Write, hosts *inventory.HostSet, possibly bool) {
	s.Run.References.CountWrites(references.Marking{Name: w.Name, Pos: w.Pos}, cmp.Or(w.Hosts, hosts).Len(), s.isInOpenLoopOfOverride)
	if w.absorbed {
		return
	}
	// The guards of one host say nothing of another.
	forOthers := w.Hosts != nil || hosts.Len() > s.Hosts().Len()
	if hosts = cmp.Or(w.Hosts, hosts); possibly || w.Pattern != "" || forOthers && w.Maybe {
		w.Maybe, w.hangsOn = true, nil
	}
	s.Run.writeCount++
	if read := s.Run.readThroughHostvars; forOthers || read[w.Name] || len(read) > 0 && w.Value.HoldsOverride() {
		s.play.SharedChanges++
	}
	if w.Hosts != nil {
		s.NoteShared(w.Name)
		if s.play.InBatches() && w.Hosts.Within(s.play.Hosts) != nil && (w.Value.HoldsOverride() || s.Run.References.IsReferredTo(w.Name) && s.Run.GoesFurther()) {
			s.play.Batches.ChangesOwnHosts = true
		}
	}
	switch s.Run.lasting.changeVariable(w.Name); {
	case w.Pattern != "":
		s.Run.lasting.changeMatching(w.Pattern)
		s.Run.unnamed = append(s.Run.unnamed, unnamedWrite{w, hosts})
	case w.Level == value.IncludeVars:
		s.Run.includeVars.put(s.Task, hosts, w.Binding)
	default:
		if w.Maybe && hosts != nil {
			s.absorbEarlierVisit(hosts, &w.Binding)
		}
		if s.Run.setFacts.put(s.Task, hosts, w.Binding); w.Cacheable {
			w.Level = value.HostFacts
			s.Run.cachedFacts.put(s.Task, hosts, w.Binding)
		}
	}
}

func (s *Scope) isInOpenLoopOfOverride() bool {
	return slices.ContainsFunc(s.Guards, func(guard *Guard) bool {
		return guard.Kind == Looping && guard.Truth == Maybe && len(guard.Marks.From(value.FromOverride)) > 0
	})
}

// unnamedWrites offers what tasks have set under a name that may be this one.
func (d *descent) unnamedWrites(level value.Level) {
	for _, i := range slices.Backward(d.Run.unnamedLike(d.name)) {
		w := d.Run.unnamed[i]
		if d.Run.lasting.readCircumstance(w.Pattern); !d.done && w.Level == level && d.IsIn(w.hosts) {
			w.Name = d.name
			d.offer(w.Binding)
		}
	}
}

// unnamedMatches are the places of the unnamed writes that fit one name, among the first that were tried.
type unnamedMatches struct {
	tried  int
	places []int
}

func (r *Run) unnamedLike(name string) []int {
	if len(r.unnamed) == 0 {
		return nil
	}
	known := r.unnamedByName[name]
	if known.tried < len(r.unnamed) {
		var last value.Pattern
		for fits := false; known.tried < len(r.unnamed); known.tried++ {
			if pattern := r.unnamed[known.tried].Pattern; pattern != last {
				last, fits = pattern, pattern.Matches(name)
			}
			if fits {
				known.places = append(known.places, known.tried)
			}
		}
		lazy.Put(&r.unnamedByName, name, known)
	}
	return known.places
}
