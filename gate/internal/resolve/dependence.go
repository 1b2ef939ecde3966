package resolve

import (
	"hash/maphash"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Dependence is that of the task, of the keywords that it inherits, and of what decided that it is reached.
func (s *Scope) Dependence() Dependence {
	g := s.Run.graph
	var d Dependence
	if s.Task != nil {
		s.Run.layer(s.Task.Vars, value.TaskVars, "")
		d = g.ofTask(s.Task).Dependence
	}
	for f := s.frame; f != nil; f = f.parent {
		if f.keywords != nil {
			d = d.or(g.ofKeywords(f.keywords).Dependence)
		}
	}
	for _, guard := range s.guards {
		d = d.or(g.ofMarks(guard.Marks))
	}
	for _, stopped := range s.play.stops {
		for _, guard := range stopped.guards {
			d = d.or(g.ofMarks(guard.Marks))
		}
	}
	return d
}

// Reaches reports whether the override name may be among what d depends on.
func (r *Run) Reaches(name string, d Dependence) bool { return d.overrides&r.graph.bits[name] != 0 }

// VariableDependence is the dependence of one variable. Asking makes its references count as uses.
func (r *Run) VariableDependence(name string) Dependence { return r.graph.want(name).Dependence }

// ConnectionVariables are the names seen so far that Ansible or its plugins may read.
func (r *Run) ConnectionVariables() []string { return r.graph.connection }

// Uses returns the references to name that the run can reach.
func (r *Run) Uses(name string) []Use {
	if n := r.graph.variables[name]; n != nil {
		return n.uses
	}
	return nil
}

// IsRead reports whether anything in the run refers to the override name, or was seen to read it.
func (r *Run) IsRead(name string) bool { return len(r.Uses(name)) > 0 || r.graph.read[name] }

// Readers returns the variables whose definitions lead to name, nearest first.
func (r *Run) Readers(name string) []string {
	found, seen := []string{name}, map[string]bool{name: true}
	for i := 0; i < len(found); i++ {
		for _, use := range r.Uses(found[i]) {
			if use.Holder != "" && !seen[use.Holder] {
				seen[use.Holder] = true
				found = append(found, use.Holder)
			}
		}
	}
	return found[1:]
}

// KnownNames returns every name that the run was seen to define or refer to, sorted.
func (r *Run) KnownNames() []string {
	known := map[string]bool{}
	for name, n := range r.graph.variables {
		known[name] = r.graph.bits[name] == 0 || len(n.uses) > 0
	}
	for _, table := range r.graph.tables {
		for _, entry := range table.Entries() {
			known[entry.Key.Text] = true
		}
	}
	for key := range r.loaded {
		for _, name := range key.vars.Names() {
			known[name] = true
		}
	}
	maps.DeleteFunc(known, func(_ string, kept bool) bool { return !kept })
	return slices.Sorted(maps.Keys(known))
}

// Names returns every name that may have a definition here, sorted.
func (s *Scope) Names() []string {
	defined := map[string]bool{}
	for _, table := range append([]*value.Mapping{s.Run.ExtraVars}, s.Run.graph.tables...) {
		for _, entry := range table.Entries() {
			defined[entry.Key.Text] = true
		}
	}
	for _, name := range slices.Concat(s.play.inventoryVars().Names(), slices.Collect(maps.Keys(s.Run.setFacts)), slices.Collect(maps.Keys(s.Run.includeVars))) {
		defined[name] = true
	}
	for name, setting := range connectionSettings {
		defined[name] = defined[name] || s.Run.Command.Has(setting.option)
	}
	maps.DeleteFunc(defined, func(_ string, kept bool) bool { return !kept })
	return slices.Sorted(maps.Keys(defined))
}

var signatureSeed = maphash.MakeSeed()

// Signature is equal in two scopes where name, and with deep all that it refers to, resolves alike for the same hosts.
func (s *Scope) Signature(name string, deep bool) uint64 {
	var hash maphash.Hash
	hash.SetSeed(signatureSeed)
	maphash.WriteComparable(&hash, s.class.hosts)
	maphash.WriteComparable(&hash, s.play.inventoryVars())
	anyHost := s.hostless()
	nodes := []*node{s.Run.graph.variable(name)}
	for i := 0; i < len(nodes); i++ {
		current := nodes[i].name
		maphash.WriteComparable(&hash, [2]int{len(s.Run.setFacts[current]), len(s.Run.includeVars[current])})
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
		for _, next := range nodes[i].reads {
			if deep && !slices.Contains(nodes, next) {
				nodes = append(nodes, next)
			}
		}
	}
	return hash.Sum64()
}
