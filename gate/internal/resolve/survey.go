package resolve

import (
	"iter"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// UnmatchedPatterns are the hosts keywords that selected no host at some point of the run, sorted.
func (r *Run) UnmatchedPatterns() []string {
	unmatched := map[string]bool{}
	for key, hosts := range r.selections {
		if key.pattern != "" && hosts == nil {
			unmatched[key.pattern] = true
		}
	}
	return slices.Sorted(maps.Keys(unmatched))
}

// Definitions yields what the run's plays, roles and tasks define, which is all but the inventory's share.
// Those of set_fact and register are evaluated, and come last.
func (r *Run) Definitions() iter.Seq[value.Definition] {
	return func(yield func(value.Definition) bool) {
		for _, table := range r.graph.tables {
			written := r.layerOf(table)
			for _, entry := range table.Entries() {
				if !yield(written.binding(entry).Definition) {
					return
				}
			}
		}
		for _, name := range slices.Sorted(maps.Keys(r.setFacts)) {
			for _, written := range r.setFacts[name] {
				if !yield(written.first().Definition) {
					return
				}
			}
		}
	}
}

// layerOf finds the lowest layer that was made of vars. Only a prompt has none.
func (r *Run) layerOf(vars *value.Mapping) *layer {
	for level := value.RoleDefaults; level < value.ExtraVars; level++ {
		if l := r.layers[layerKey{vars, level}]; l != nil {
			return l
		}
	}
	return &layer{vars, Binding{Definition: value.Definition{Level: value.PlayPrompt}}}
}

func (b *batch) first() *Binding {
	if b.byHost == nil {
		return b.binding
	}
	return b.byHost[slices.Min(slices.Collect(maps.Keys(b.byHost)))]
}

// ReadBy returns the tasks, blocks and plays that may read a variable, through any chain of others, each by its
// Keywords. throughHostVars says that something may read it from hostvars, where no play's variables count.
func (r *Run) ReadBy(name string) (readers []*value.Mapping, throughHostVars bool) {
	first := r.graph.variables[name]
	if first == nil {
		return nil, false
	}
	hostVars := r.graph.variables["hostvars"]
	found, seen := []*node{first}, map[*node]bool{first: true}
	for i := 0; i < len(found); i++ {
		for _, use := range found[i].uses {
			throughHostVars = throughHostVars || use.Name != "" && slices.Contains(use.holder.reads, hostVars)
			if !seen[use.holder] {
				seen[use.holder] = true
				found = append(found, use.holder)
			}
		}
	}
	for key, holder := range r.graph.holders {
		if !seen[holder] {
			continue
		}
		switch key := key.(type) {
		case *value.Mapping:
			readers = append(readers, key)
		case *playbook.Task:
			readers = append(readers, key.Keywords)
		}
	}
	return readers, throughHostVars
}

// AboveFacts yields the definitions of name at level 12 and up, highest first.
// Unlike Bindings, it does not part hosts by what the inventory gives them.
func (s *Scope) AboveFacts(name string) iter.Seq[Binding] {
	floor := &layer{value.NewMapping(1), Binding{Definition: value.Definition{Level: value.HostFacts}}}
	floor.vars.Put(name, value.NewNull())
	view, play := s.view(), *s.play
	view.play, play.vars = &play, slices.Concat([]*layer{floor}, play.vars)
	return func(yield func(Binding) bool) {
		for binding := range view.Bindings(name) {
			if binding.Level <= value.HostFacts || !yield(binding) {
				return
			}
		}
	}
}

// InventoryVars holds levels 3 to 10 as the scope's play sees them.
func (s *Scope) InventoryVars() *inventory.Vars { return s.play.inventoryVars() }
