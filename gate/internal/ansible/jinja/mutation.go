package jinja

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// Values are immutable, yet append and update must show through every name that holds the list or map.
// So a change makes a new version, and reading a variable swaps each old version under it for the newest.

// valueID is the same for a list or map and for its copies with more choices. It is zero for what has none.
type valueID struct {
	mapping *value.Mapping
	first   **value.Value
	length  int
	unknown *value.Value
}

func identity(v *value.Value) (id valueID) {
	switch {
	case v.Kind == value.Map:
		id.mapping = v.Map
	case v.Kind == value.List && cap(v.Items) > 0:
		id.first, id.length = &v.Items[:1][0], len(v.Items)
	case v.Kind >= value.Unknown:
		id.unknown = v
	}
	return id
}

func (id valueID) exists() bool { return id != valueID{} }

// watchChanges starts to tell lists and maps apart, if the template changes any.
func (r *renderer) watchChanges(t *Template) {
	if t.outlined().mutates {
		r.mutates, r.Merges = true, r
	}
}

// Merged notes that a change to one of the values, or to anything under it, may be meant for another.
func (r *renderer) Merged(equal []*value.Value) {
	first := identity(equal[0])
	if !slices.ContainsFunc(equal, func(other *value.Value) bool {
		return identity(other) != first && (r.contents[first] == nil || r.contents[first] != r.contents[identity(other)])
	}) {
		return
	}
	value.NewList(equal...).Walk(func(part *value.Value) {
		if part.Known() && identity(part).exists() {
			r.contentOf(part).merged = true
		}
	})
}

// identifiable gives an empty list an identity.
func identifiable(v *value.Value) *value.Value {
	if v.Kind != value.List || cap(v.Items) > 0 {
		return v
	}
	list := *v
	list.Items = make([]*value.Value, 0, 1)
	return &list
}

// ownCopy parts a variable from others that share its lists and maps, as Ansible does.
func (r *renderer) ownCopy(v *value.Value) *value.Value {
	if v.Kind != value.List && v.Kind != value.Map {
		return v
	}
	r.Step(1 + (len(v.Items)+v.Map.Len())/8)
	own := *v
	if v.Kind == value.Map {
		own.Map = value.NewMapping(v.Map.Len())
		for _, entry := range v.Entries() {
			own.Map.Set(entry.Key, r.ownCopy(entry.Value))
		}
		return &own
	}
	own.Items = make([]*value.Value, len(v.Items), len(v.Items)+1)
	for i, item := range v.Items {
		own.Items[i] = r.ownCopy(item)
	}
	return &own
}

// version records v as a version of the content in c.
func (r *renderer) version(c *cell, v *value.Value) *value.Value {
	v = identifiable(v)
	if id := identity(v); id.exists() {
		lazy.Put(&r.contents, id, c)
	}
	return v
}

func (r *renderer) contentOf(v *value.Value) *cell {
	if c := r.contents[identity(v)]; c != nil {
		return c
	}
	c := &cell{}
	c.value = r.version(c, v)
	return c
}

// current returns v with every change that was made to it, or to anything under it.
func (r *renderer) current(v *value.Value) *value.Value {
	if len(r.contents) == 0 {
		return v
	}
	return r.newest(v, nil)
}

// newest is current. The alternatives of a cell's content are versions of that cell, and must stay as they are.
func (r *renderer) newest(v *value.Value, inside *cell) *value.Value {
	id := identity(v)
	if !id.exists() {
		return v
	}
	r.Enter()
	defer r.Leave()
	r.Step(1 + (len(v.Items)+v.Map.Len())/16)
	c := r.contents[id]
	if c != nil && c != inside && identity(c.value) != id {
		if v.Known() {
			r.steeredBy(v.Marks)
		}
		v = c.value
	}
	var updated *value.Value
	if builtin.HasAlternatives(v) {
		updated = r.newestAlternatives(v, c)
	} else {
		updated = r.newestElements(v)
	}
	if updated == v {
		return v
	}
	return r.version(r.contentOf(v), updated)
}

func (r *renderer) newestAlternatives(v *value.Value, inside *cell) *value.Value {
	alternatives := make([]*value.Value, len(v.Items))
	for i, alternative := range v.Items {
		alternatives[i] = r.newest(alternative, inside)
	}
	if slices.Equal(alternatives, v.Items) {
		return v
	}
	return r.Either(v.Reason(), v.Marks, alternatives...)
}

func (r *renderer) newestElements(v *value.Value) *value.Value {
	updated := v
	for i, item := range v.Items {
		if fresh := r.newest(item, nil); fresh != item {
			if updated == v {
				updated = new(*v)
				updated.Items = slices.Clone(v.Items)
			}
			updated.Items[i] = fresh
		}
	}
	for _, entry := range v.Entries() {
		if fresh := r.newest(entry.Value, nil); fresh != entry.Value {
			if updated == v {
				updated = new(*v)
				updated.Map = v.Map.Clone()
			}
			updated.Map.Set(entry.Key, fresh)
		}
	}
	return updated
}

// mutate calls a method that changes its receiver.
func (r *renderer) mutate(receiver *value.Value, method string, args builtin.Args) *value.Value {
	receiver = r.current(receiver)
	changed, result := r.Mutate(receiver, method, args)
	marks := r.Marks(args.All()...)
	r.stored = r.Union(r.stored, marks.Flowing())
	if c := r.contents[identity(receiver)]; !identity(receiver).exists() || c == nil && !receiver.Known() || c != nil && c.merged {
		// It may be any list or map that the template holds.
		r.taint(value.NotModelled.Because("the method "+method), marks)
	}
	if identity(receiver).exists() {
		r.change(r.contentOf(receiver), changed)
	}
	return result
}

// taintUntracked makes up for what identity cannot follow: a list that went into something unknown, or that was
// taken for an equal one among other alternatives, and was changed afterwards.
func (r *renderer) taintUntracked(result *value.Value) {
	if len(r.stored) == 0 || !r.branched && r.Force(result).Missing() == nil {
		return
	}
	shown := map[*value.Origin]bool{}
	for _, mark := range r.Marks(result).Flowing() {
		shown[mark.Origin] = true
	}
	if absent := r.stored.Where(func(mark value.Mark) bool { return !shown[mark.Origin] }); len(absent) > 0 {
		r.taint(value.NotModelled.Because("a list or map that is changed in a way that is not known"), absent)
	}
}
