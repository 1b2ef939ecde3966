package vars

import "github.com/vargate/vargate/gate/internal/ansible/value"

// Record is what evaluation came upon, whichever task, condition or name it was for.
type Record struct {
	// Gaps are the parts of the run that could not be read.
	Gaps []value.Gap
	// Failure is the first thing, such as a missing include, that would surely fail the run.
	Failure error
	// PassedFault is the first error that Options.PassesFaults let the run go on from.
	PassedFault error
	// Lookups has each call that was given an override's or a host's text.
	Lookups []Lookup
	// Escapes has each path that an override leads out of the repo. Such a file is never read.
	Escapes []Occurrence
	// Reevaluated has text that a template made, and that Ansible then reads as an expression.
	Reevaluated []Occurrence
	// Found has each name with an override in it that found a task file, a variables file, a role or a group of the repo.
	Found []*value.Value
	// Gatherings are in the order of the run, and Ungathered has the facts that are read without one.
	Gatherings []*Gathering
	Ungathered []UngatheredRead
	// HasFallbacks says that some value also has what only a verdict allows for, such as an override in a run that goes wrong.
	HasFallbacks bool
	// HangsOnRelease says that some result may be another under another version of Ansible.
	HangsOnRelease bool
	// Decisions has each condition, loop or choice of file that has any marks.
	Decisions []Decision
}

// Occurrence is a reading at the place where it was made.
type Occurrence struct {
	Site
	Reading *Reading
}

// Lookup is one call of a lookup. Its Reading is that of the template which makes it.
type Lookup struct {
	Occurrence
	Plugin  *value.Value
	Terms   []*value.Value
	Options *value.Mapping
}

// Decision is a guard at the place where it was decided.
type Decision struct {
	Site
	Guard *Guard
}

// NoteFound records a name that has found something of the repo's own.
func (s *Scope) NoteFound(name *value.Value) {
	if s.records() && name.Kind == value.String && len(name.Marks.Overrides()) > 0 {
		s.Run.Found = append(s.Run.Found, name)
	}
}

// records is false of a view that asks what would be, and is no part of the run.
func (s *Scope) records() bool { return s.ignored == nil }
