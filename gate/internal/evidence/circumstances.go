package evidence

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/source"
)

// Circumstances are what may speak for something that was found. policies/exemptions says which of them exempt it.
type Circumstances struct {
	List []string `json:"circumstances"`
}

// Note adds a circumstance if it holds.
func (c *Circumstances) Note(holds bool, circumstance string) {
	if holds && !slices.Contains(c.List, circumstance) {
		c.List = append(slices.Clip(c.List), circumstance)
	}
}

// Exempt is something that was found, and that no rule is shown.
type Exempt struct {
	source.Place
	// From is the list of the input that it was taken from, as in "flows" or "audit.secrets".
	From string `json:"from"`
	// Name is the variable or the fact, if it has one.
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// Exemptable is something that was found, and has Circumstances.
type Exemptable interface {
	// AsExempt returns its place and its name, and its circumstances.
	AsExempt() (Exempt, []string)
}

// AsExempt is for Exemptable.
func (f Flow) AsExempt() (Exempt, []string) { return Exempt{Place: f.Place, Name: f.Name}, f.List }

// AsExempt is for Exemptable.
func (f CommittedSecret) AsExempt() (Exempt, []string) {
	return Exempt{Place: f.Place, Name: f.Name}, f.List
}

// AsExempt is for Exemptable.
func (f Orphan) AsExempt() (Exempt, []string) { return Exempt{Place: f.Place, Name: f.Name}, f.List }

// AsExempt is for Exemptable.
func (f FactName) AsExempt() (Exempt, []string) { return Exempt{Place: f.Place, Name: f.Name}, f.List }

// AsExempt is for Exemptable.
func (f CommittedOverride) AsExempt() (Exempt, []string) {
	return Exempt{Place: f.Place, Name: f.Name}, f.List
}

// AsExempt is for Exemptable.
func (f Gap) AsExempt() (Exempt, []string) { return Exempt{Place: f.Place}, f.List }

// AsExempt is for Exemptable.
func (f Unread) AsExempt() (Exempt, []string) { return Exempt{Place: f.Place}, f.List }
