package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Binding is a definition that applies in a scope, with whatever brought it there.
type Binding struct {
	value.Definition
	// Causes computed its value, or chose its file.
	Causes []*Reading
	// Marks are those of whatever decided that it applies.
	Marks value.Marks
	// OnStandby says that it is made only in a run that goes wrong, and holds no override.
	OnStandby bool

	// hangsOn are the guards that make it a Maybe, where nothing else does.
	hangsOn   []*Guard
	skippedBy []*Attempt
	// merged is the inventory's own fold of this definition and the absorbed ones below it.
	merged *value.Value
	// absorbed says that a binding above it stands for it.
	absorbed bool
}

// Layer is a mapping of variables on one rung.
type Layer struct {
	vars *value.Mapping
	// like is the binding that each of its variables gets, but for the name, value and place.
	like Binding
}

type layerKey struct {
	vars  *value.Mapping
	level value.Level
}

// Layer returns the plain layer of vars, and nil if there are none.
func (r *Run) Layer(vars *value.Mapping, level value.Level, owner string) *Layer {
	if vars.Len() == 0 {
		return nil
	}
	key := layerKey{vars, level}
	if r.layers[key] == nil {
		r.layers[key] = &Layer{vars, Binding{Definition: value.Definition{Level: level, Owner: owner}}}
	}
	r.References.DefineAll(vars)
	return r.layers[key]
}

// Chosen returns the layer as brought in by guards.
func (r *Run) Chosen(l *Layer, guards []*Guard) *Layer {
	if l == nil || len(guards) == 0 {
		return l
	}
	picked := &Layer{l.vars, l.like.Under(guards)}
	for _, entry := range l.vars.Entries() {
		r.References.Mark(entry.Key.Text, picked.like.Marks)
	}
	return picked
}

// Under returns the binding as made under guards.
func (b Binding) Under(guards []*Guard) Binding {
	b.hangsOn, b.Causes = slices.Clip(b.hangsOn), slices.Clip(b.Causes)
	for _, guard := range guards {
		if guard.Truth != Yes && (!b.Maybe || b.hangsOn != nil) {
			b.Maybe, b.hangsOn = true, append(b.hangsOn, guard)
		}
		if len(guard.Marks) > 0 || guard.Truth == Yes && guard.Reading.mayDiffer() {
			b.Causes = append(b.Causes, guard.Reading)
			b.Marks = b.Marks.Union(guard.Marks)
		}
	}
	b.hangsOn, b.Causes = slices.Clip(b.hangsOn), slices.Clip(b.Causes)
	return b
}

func (l *Layer) binding(entry value.Entry) Binding {
	binding := l.like
	binding.Name, binding.Value, binding.Pos = entry.Key.Text, entry.Value, entry.Key.Pos
	return binding
}

// above returns layers with more on top.
func above(layers []*Layer, more ...*Layer) []*Layer {
	for _, l := range more {
		if l != nil {
			layers = append(slices.Clip(layers), l)
		}
	}
	return layers
}
