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
	sum := hashed(hashed(hashed(0, s.Hosts()), s.taskInventoryVars()), len(s.Run.unnamed))
	anyHost := s.Over(nil)
	names := []string{name}
	if deep {
		names = s.Run.References.Behind(name)
	}
	for _, current := range names {
		sum = hashed(sum, [3]*batch{s.Run.setFacts.latest(current), s.Run.includeVars.latest(current), s.Run.cachedFacts.latest(current)})
		for _, b := range s.play.filesFor(s.host)[current] {
			sum = hashed(sum, b)
		}
		for binding := range anyHost.Bindings(current) {
			if binding.Pos.File != nil {
				sum = hashed(sum, binding.Value)
			}
		}
		if s.loop != nil {
			sum = hashed(sum, s.loop.vars.Get(current))
		}
	}
	return sum
}

// hashed adds one more thing to a hash.
func hashed[T comparable](sum uint64, next T) uint64 {
	return maphash.Comparable(signatureSeed, [2]uint64{sum, maphash.Comparable(signatureSeed, next)})
}
