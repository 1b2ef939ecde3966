package resolve

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// wouldFail records that Ansible would fail here. Once a module has run, or something could not be read,
// a file or a variable may have come from where the gate cannot see, and nothing is sure.
func (s *Scope) wouldFail(err error) {
	run := s.Run
	if run.Failure == nil && !run.hostFacts.contacted && len(run.Gaps) == 0 && s.Sure() && !s.rescued() &&
		s.Flag(s.Keyword("ignore_errors"), No) == No {
		run.Failure = err
	}
}

// wouldFailOn is wouldFail for a reading that is undefined or invalid.
func (s *Scope) wouldFailOn(reading *Reading) {
	if s.Run.hostFacts.contacted || reading.Doubt != "" {
		return
	}
	switch missing := reading.Value.Missing(); {
	case missing == nil:
	case missing.Kind == value.Undefined:
		s.wouldFail(source.Errorf(reading.Pos, "Ansible would fail here: %s is undefined", missing.Text))
	case missing.Kind == value.Invalid:
		s.wouldFail(source.Errorf(reading.Pos, "Ansible would fail here: %s", missing.Text))
	}
}
