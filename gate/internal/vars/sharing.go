package vars

import (
	"slices"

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

// settle notes whether a finished reading is particular, and reports whether it is worth keeping for other classes.
func (s *Scope) settle(reading *Reading, particularsBefore int) bool {
	reading.particular = s.particulars() != particularsBefore
	return s.common != nil && !reading.particular && len(reading.Reads) > 0 && !holdsObject(reading.Value)
}

// reuse counts an earlier reading towards the one under way.
func (s *Scope) reuse(reading *Reading) *Reading {
	if reading != nil && reading.particular {
		s.Class.particular++
	}
	return reading
}

// holdsObject is true of a value that may read more later, through the scope that made it.
func holdsObject(v *value.Value) bool {
	return v.Kind == value.Object || slices.ContainsFunc(v.Items, holdsObject) ||
		slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return holdsObject(entry.Value) })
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
