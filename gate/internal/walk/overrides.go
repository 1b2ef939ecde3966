package walk

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

type seenKey struct {
	purpose, name string
	signature     uint64
}

// isNew reports whether name is being looked at for the first time where it resolves as it does here.
// deep counts all that it refers to, too.
func (s cursor) isNew(purpose, name string, deep bool) bool {
	key := seenKey{purpose, name, s.Signature(name, deep)}
	first := !s.seen[key]
	s.seen[key] = true
	return first
}

// overrideNames are the extra vars, if the Focus follows them.
func (s cursor) overrideNames() (names []string) {
	for _, entry := range s.Run.ExtraVars.Entries() {
		if s.focus.Overrides {
			names = append(names, entry.Key.Text)
		}
	}
	return names
}

func holds(v *value.Value, override string) bool {
	return slices.Contains(v.AllMarks().From(value.FromOverride).Names(), override)
}

// recordReplacements adds what each override that reaches this place takes the place of.
func (s cursor) recordReplacements() {
	all, d, purpose := s.overrideNames(), s.dependence(), "replaced in a play"
	if s.Task != nil {
		purpose = "replaced at a task"
	}
	for _, name := range all {
		if s.Task != nil && !s.Run.References.Reaches(name, d) || !s.isNew(purpose, name, false) {
			continue
		}
		s.Each(func(one *vars.Scope) {
			found := &plan.Replacement{Class: one.Class, AtTask: s.Task != nil, Was: one.Without(name).Read(name)}
			if len(all) > 1 && len(found.Was.Value.AllMarks().From(value.FromOverride)) > 0 {
				// The repo's own value, unless it cannot do without the other overrides.
				if alone := one.Without(all...).Read(name); alone.Value.Missing() == nil {
					found.Was, found.Beside = alone, found.Was
				}
			}
			found.Now = one.Read(name)
			s.plan.Replacements = append(s.plan.Replacements, found)
		})
	}
}

// recordDerivations adds a sample of the variables that change with each override, and all those that are named as secrets.
func (s cursor) recordDerivations() {
	for _, override := range s.overrideNames() {
		for _, name := range s.Run.References.Readers(override) {
			key := seenKey{purpose: "derived " + override, name: name}
			if s.seen[key] || s.Run.ExtraVars.Get(name) != nil || s.derived[override] >= source.ShownVariables.Max && !secret.Name(name) {
				continue
			}
			tries := 0
			s.Some(func(one *vars.Scope) bool {
				s.seen[key] = s.moved(one).recordDerivation(override, name)
				tries++
				return !s.seen[key] && tries < source.SampledClasses.Max
			})
		}
	}
}

func (s cursor) recordDerivation(override, name string) bool {
	derivation := &plan.Derivation{Site: s.Site, Override: override, Now: s.Without().Read(name)}
	now := derivation.Now.Value
	if !holds(now, override) {
		return false
	}
	if now.Missing() == nil {
		if was := s.Without(override).Read(name).Value; !holds(was, override) {
			if derivation.Was = was; value.Same(was, now) {
				return false
			}
		}
		s.derived[override]++
	}
	s.plan.Derivations = append(s.plan.Derivations, derivation)
	return true
}

// silenced returns the writes that an override beats.
func (s cursor) silenced(writes []vars.Write) (silenced []plan.Write) {
	for _, w := range writes {
		if s.focus.Overrides && s.Run.ExtraVars.Get(w.Name) != nil {
			silenced = append(silenced, plan.Write{Definition: w.Definition, Shown: s.Run.Shown(w.Name, w.Value), Filled: s.Without().Evaluate(w.Name, w.Value)})
		}
	}
	return silenced
}
