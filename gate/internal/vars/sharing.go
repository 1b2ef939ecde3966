package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// common is what one class has worked out without reading anything in which the hosts differ. The other classes take it as it is.
type common struct {
	variables map[string]*Reading
	templates map[*value.Value]*Reading
}

// particulars grows with each read that holds only for the scope's class, and with each record that names that class.
func (s *Scope) particulars() int {
	return s.Class.particular + len(s.Run.Lookups) + len(s.Run.Escapes) + len(s.Run.Reevaluated)
}

// settled is a reading that one class has made. particular says that it may not hold for others.
type settled struct {
	*Reading
	particular bool
	// underWay is set, with no reading, on a template that is being filled in.
	underWay bool
}

func (s *Scope) settle(reading *Reading, particularsBefore int) settled {
	return settled{Reading: reading, particular: s.particulars() != particularsBefore}
}

// isCommon is true of a reading that is worth keeping for other classes.
func (s *Scope) isCommon(done settled) bool {
	return s.common != nil && !done.particular && len(done.Reads) > 0 && !done.hasTable
}

// reuse counts an earlier reading, if there is one, towards the one under way.
func (s *Scope) reuse(done settled) *Reading {
	if done.particular {
		s.Class.particular++
	}
	return done.Reading
}

func (c *common) variable(name string) *Reading {
	if c == nil {
		return nil
	}
	return c.variables[name]
}

func (c *common) template(leaf *value.Value) *Reading {
	if c == nil {
		return nil
	}
	return c.templates[leaf]
}
