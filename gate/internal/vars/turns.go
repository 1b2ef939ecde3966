package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Turns watches a loop for the variables that one turn hands on to the next: those that it changes after it has read them.
type Turns struct {
	// read has the values that the present turn has seen.
	read map[string][]*value.Value
	// reused has the earlier readings that it has taken over. What those have read is looked into only if it matters.
	reused    map[*Reading]bool
	isCarried map[string]bool
	carried   []Write
}

// StartTurns watches all that is read and set until EndTurns.
func (r *Run) StartTurns() *Turns {
	r.loops = append(r.loops, &Turns{})
	return r.loops[len(r.loops)-1]
}

// EndTurns ends the innermost watch.
func (r *Run) EndTurns() { r.loops = r.loops[:len(r.loops)-1] }

// Next starts another turn, which has read nothing yet.
func (t *Turns) Next() {
	clear(t.read)
	clear(t.reused)
}

// NewlyCarried has a write of an unknown value for each such variable that was found since the last call.
// The value has no marks, since the turns that were walked hold all that it can be made from.
func (t *Turns) NewlyCarried() (writes []Write) {
	writes, t.carried = t.carried, nil
	return writes
}

func (s *Scope) noteReadInTurn(reading *Reading) {
	for _, loop := range s.Run.loops {
		if !s.isOwnResult(reading.Name) {
			loop.noteRead(reading)
		}
	}
}

func (t *Turns) noteRead(reading *Reading) {
	if seen := t.read[reading.Name]; len(seen) == 0 || seen[len(seen)-1] != reading.Value {
		lazy.Put(&t.read, reading.Name, append(seen, reading.Value))
	}
}

func (r *Run) noteReusedInTurn(reading *Reading) {
	for _, loop := range r.loops {
		if len(reading.Reads) > 0 {
			lazy.Put(&loop.reused, reading, true)
		}
	}
}

// noteReadsUnder leaves out the causes of a definition, which were read when it was made.
func (t *Turns) noteReadsUnder(reading *Reading, seen map[*Reading]bool) {
	for _, read := range reading.Reads {
		if seen[read] || !read.variable && !read.isPart {
			continue
		}
		if seen[read] = true; read.variable {
			t.noteRead(read)
		}
		t.noteReadsUnder(read, seen)
	}
}

// isOwnResult is true of the name by which until and its like mean the task's new result, and not that of an earlier turn.
func (s *Scope) isOwnResult(name string) bool {
	if s.Task == nil {
		return false
	}
	registered := s.Task.Keywords.Get("register")
	return registered != nil && registered.Text == name &&
		!slices.ContainsFunc(s.Task.When, func(condition *value.Value) bool { return strings.Contains(condition.Text, name) })
}

func (r *Run) noteSetInTurn(w Write) {
	differs := func(seen *value.Value) bool { return !value.Same(seen, w.Value) }
	for _, loop := range r.loops {
		if w.Level != value.SetFact || loop.isCarried[w.Name] {
			continue
		}
		if len(r.lasting.variable(w.Name).readers) > 0 {
			seen := map[*Reading]bool{}
			for reading := range loop.reused {
				loop.noteReadsUnder(reading, seen)
			}
			clear(loop.reused)
		}
		if slices.ContainsFunc(loop.read[w.Name], differs) {
			unknown := value.GiveUp(value.Outcome.Because("how often the loop that sets it turns"))
			lazy.Put(&loop.isCarried, w.Name, true)
			loop.carried = append(loop.carried, Write{
				Binding: Binding{Definition: value.Definition{Name: w.Name, Value: unknown, Level: w.Level, Pos: w.Pos, Maybe: true}}, Hosts: w.Hosts,
			})
		}
	}
}
