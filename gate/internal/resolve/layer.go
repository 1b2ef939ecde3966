package resolve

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

	// hangsOn are the guards that make it a Maybe, where nothing else does.
	hangsOn []*Guard
	// merged is the inventory's own fold of this definition and the absorbed ones below it.
	merged   *value.Value
	absorbed bool
}

// layer is a mapping of variables on one rung.
type layer struct {
	vars *value.Mapping
	// like is the binding that each of its variables gets, but for the name, value and place.
	like Binding
}

type layerKey struct {
	vars  *value.Mapping
	level value.Level
}

// layer returns the plain layer of vars, and nil if there are none.
func (r *Run) layer(vars *value.Mapping, level value.Level, owner string) *layer {
	if vars.Len() == 0 {
		return nil
	}
	key := layerKey{vars, level}
	if r.layers[key] == nil {
		r.layers[key] = &layer{vars, Binding{Definition: value.Definition{Level: level, Owner: owner}}}
	}
	r.graph.defineAll(vars)
	return r.layers[key]
}

// chosen returns the layer as brought in by guards.
func (r *Run) chosen(l *layer, guards []*Guard) *layer {
	if l == nil || len(guards) == 0 {
		return l
	}
	picked := &layer{l.vars, l.like.under(guards)}
	for _, entry := range l.vars.Entries() {
		r.graph.mark(entry.Key.Text, picked.like.Marks)
	}
	return picked
}

// under returns the binding as made under guards.
func (b Binding) under(guards []*Guard) Binding {
	for _, guard := range guards {
		if guard.Truth != Yes && (!b.Maybe || b.hangsOn != nil) {
			b.Maybe, b.hangsOn = true, append(slices.Clip(b.hangsOn), guard)
		}
		if len(guard.Marks) > 0 {
			b.Causes = append(slices.Clip(b.Causes), guard.Reading)
			b.Marks = b.Marks.Union(guard.Marks)
		}
	}
	return b
}

func (l *layer) binding(entry value.Entry) Binding {
	binding := l.like
	binding.Name, binding.Value, binding.Pos = entry.Key.Text, entry.Value, entry.Key.Pos
	return binding
}

// above returns layers with more on top.
func above(layers []*layer, more ...*layer) []*layer {
	for _, l := range more {
		if l != nil {
			layers = append(slices.Clip(layers), l)
		}
	}
	return layers
}
