package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// WouldFail records that Ansible would fail here. Once a module has run, or something could not be read,
// a file or a variable may have come from where the gate cannot see, and nothing is sure.
func (s *Scope) WouldFail(err error) {
	run := s.Run
	if run.Failure == nil && !run.hostFacts.contacted && len(run.Gaps) == 0 && s.Sure() && !s.Rescued() &&
		s.Flag(s.Keyword("ignore_errors"), No) == No {
		run.Failure = err
	}
}

// MayHaveMadeFiles reports whether some module has run.
func (r *Run) MayHaveMadeFiles() bool { return r.hostFacts.contacted }

// WouldFailOn is wouldFail for a reading that is undefined or invalid.
func (s *Scope) WouldFailOn(reading *Reading) {
	if s.Run.hostFacts.contacted || reading.InDoubt() {
		return
	}
	switch missing := reading.Value.Missing(); {
	case missing == nil:
	case missing.Kind == value.Undefined:
		s.WouldFail(source.Errorf(reading.Pos, "Ansible would fail here: %s is undefined", missing.Text))
	case missing.Kind == value.Invalid:
		s.WouldFail(source.Errorf(reading.Pos, "Ansible would fail here: %s", missing.Text))
	}
}
