package vars

import (
	"hash/maphash"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/vars/references"
)

// Dependence is that of the task, of the keywords that it inherits, and of what decided that it is reached.
func (s *Scope) Dependence() (d references.Dependence) {
	g := s.Run.References
	if s.Task != nil {
		s.Run.Layer(s.Task.Vars, value.TaskVars, "")
		s.taskInventoryVars()
		d = g.OfTask(s.Task)
	}
	for f := s.Frame; f != nil; f = f.Parent {
		if f.Keywords != nil {
			d = d.Or(g.OfKeywords(f.Keywords))
		}
	}
	for _, guard := range s.Guards {
		d = d.Or(g.OfMarks(guard.Marks))
	}
	return d
}

var signatureSeed = maphash.MakeSeed()

// Signature is equal in two scopes where name, and with deep all that it refers to, resolves alike for the same hosts.
func (s *Scope) Signature(name string, deep bool) uint64 {
	var hash maphash.Hash
	hash.SetSeed(signatureSeed)
	maphash.WriteComparable(&hash, s.Hosts())
	maphash.WriteComparable(&hash, s.taskInventoryVars())
	anyHost := s.Over(nil)
	names := []string{name}
	if deep {
		names = s.Run.References.Behind(name)
	}
	maphash.WriteComparable(&hash, len(s.Run.unnamed))
	for _, current := range names {
		maphash.WriteComparable(&hash, [2]*batch{s.Run.setFacts.latest(current), s.Run.includeVars.latest(current)})
		for _, b := range s.play.filesFor(s.host)[current] {
			maphash.WriteComparable(&hash, b)
		}
		for binding := range anyHost.Bindings(current) {
			if binding.Pos.File != nil {
				maphash.WriteComparable(&hash, binding.Value)
			}
		}
		if s.loop != nil {
			maphash.WriteComparable(&hash, s.loop.vars.Get(current))
		}
	}
	return hash.Sum64()
}
