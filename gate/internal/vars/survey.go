package vars

import (
	"iter"
	"maps"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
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
		for _, table := range r.References.Tables() {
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
func (r *Run) layerOf(vars *value.Mapping) *Layer {
	for level := value.RoleDefaults; level < value.ExtraVars; level++ {
		if l := r.layers[layerKey{vars, level}]; l != nil {
			return l
		}
	}
	return &Layer{vars, Binding{Definition: value.Definition{Level: value.PlayPrompt}}}
}

func (b *batch) first() *Binding {
	if b.byHost == nil {
		return b.binding
	}
	return b.byHost[slices.Min(slices.Collect(maps.Keys(b.byHost)))]
}

// Contender is a definition at level 12 or above, with how it fares.
type Contender struct {
	value.Definition
	// BeatenBy is the definition that leaves nothing of it, if there is one. An extra var is never that.
	BeatenBy *value.Definition
}

// AboveFacts returns the definitions of name at level 12 and up, highest first, and the one that beats the whole inventory, if any.
// Unlike Bindings, it does not part hosts by what the inventory gives them.
func (s *Scope) AboveFacts(name string) (contenders []Contender, winner *value.Definition) {
	floor := &Layer{value.NewMapping(1), Binding{Definition: value.Definition{Level: value.HostFacts}}}
	floor.vars.Put(name, value.NewNull())
	view, play := s.Without(name), *s.play
	view.play, play.vars = &play, slices.Concat([]*Layer{floor}, play.vars)
	for binding := range view.Bindings(name) {
		if binding.Level <= value.HostFacts {
			break
		}
		contenders = append(contenders, Contender{binding.Definition, winner})
		// A template may give a map, which would then be merged.
		if winner == nil && s.hides(binding) && (!s.Run.Settings().MergeHashes || !jinja.IsTemplate(binding.Value)) {
			winner = &binding.Definition
		}
	}
	return contenders, winner
}

// LoadedVars has each view of the inventory's variables that the run has loaded.
func (r *Run) LoadedVars() (all []*inventory.Vars) {
	for key := range r.loaded {
		if !slices.Contains(all, key.vars) {
			all = append(all, key.vars)
		}
	}
	return all
}

// InventoryNames has every name that those define.
func (r *Run) InventoryNames() (names []string) {
	for _, vars := range r.LoadedVars() {
		names = append(names, vars.Names()...)
	}
	return names
}

// InventoryVars holds levels 3 to 10 as the scope's play sees them.
func (s *Scope) InventoryVars() *inventory.Vars { return s.play.inventoryVars() }
