package resolve

import (
	"iter"
	"slices"

	"github.com/vargate/vargate/gate/internal/inventory"
	"github.com/vargate/vargate/gate/internal/value"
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

// descent goes down the ladder for one name, until yield has had enough.
type descent struct {
	*Scope
	name  string
	yield func(Binding) bool
	done  bool
}

func (d *descent) offer(binding Binding) {
	d.done = d.done || !d.yield(binding)
}

func (d *descent) layers(layers ...*layer) {
	for i := len(layers) - 1; i >= 0 && !d.done; i-- {
		if layers[i] == nil {
			continue
		}
		if entry := layers[i].vars.Entry(d.name); entry.Key != nil {
			d.offer(layers[i].binding(entry))
		}
	}
}

// builtin offers what Ansible sets itself. It takes a function, since asking may narrow the class.
func (d *descent) builtin(level value.Level, find func(string) *value.Value) {
	if d.done {
		return
	}
	if v := find(d.name); v != nil {
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: v, Level: level}})
	}
}

// Bindings returns the definitions of name that apply here, highest first.
func (s *Scope) Bindings(name string) iter.Seq[Binding] {
	return func(yield func(Binding) bool) {
		d := descent{Scope: s, name: name, yield: yield}
		if s.hostOnly {
			d.hostLadder()
		} else {
			d.taskLadder()
		}
	}
}

func (d *descent) taskLadder() {
	role := d.frame.role
	if role == nil {
		role = &roleUse{}
	}
	d.layers(d.loop)
	d.builtin(0, d.playMagic)
	d.builtin(0, d.runMagic)
	d.extraVars()
	d.layers(d.frame.includeParams...)
	d.layers(role.params...)
	if !d.beforeTasks {
		d.taskWrites()
	}
	if d.Task != nil && !d.done {
		d.layers(d.Run.layer(d.Task.Vars, value.TaskVars, ""))
	}
	d.layers(d.frame.blockVars...)
	d.layers(role.vars...)
	d.layers(d.play.public.vars[d.name]...)
	d.store(d.play.filesFor(d.host))
	d.layers(d.play.vars...)
	d.hostRungs()
	d.layers(role.defaults...)
	d.layers(d.play.public.defaults[d.name]...)
	d.connectionDefault()
	d.builtin(value.HostFacts, d.ungatheredFact)
}

func (d *descent) hostLadder() {
	d.builtin(0, d.runMagic)
	d.extraVars()
	d.taskWrites()
	d.hostRungs()
	d.builtin(value.HostFacts, d.ungatheredFact)
}

func (d *descent) extraVars() {
	if entry := d.Run.ExtraVars.Entry(d.name); entry.Key != nil && !slices.Contains(d.ignored, d.name) {
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: entry.Value, Level: value.ExtraVars, Pos: entry.Key.Pos}})
	}
}

func (d *descent) taskWrites() {
	for _, written := range []struct {
		level value.Level
		store store
	}{{value.SetFact, d.Run.setFacts}, {value.IncludeVars, d.Run.includeVars}} {
		if d.pending != nil {
			for _, w := range slices.Backward(*d.pending) {
				if w.Name == d.name && w.Level == written.level && w.hosts == nil {
					d.offer(w.Binding)
				}
			}
		}
		d.store(written.store)
	}
}

func (d *descent) hostRungs() {
	if d.host == noHost {
		return
	}
	d.builtin(value.HostFacts, d.gatheredFact)
	d.builtin(0, d.hostMagic)
	if d.done {
		return
	}
	column := d.play.inventoryVars().Column(d.name)
	if column == nil {
		return
	}
	if !column.Uniform() {
		narrow(d.Scope, column, column.At)
	}
	if stack := column.At(d.host); stack != nil {
		d.inventoryStack(stack)
	}
}

func (d *descent) inventoryStack(stack *inventory.Stack) {
	folded := !slices.ContainsFunc(stack.Definitions, func(definition *value.Definition) bool { return definition.Maybe })
	for i, definition := range slices.Backward(stack.Definitions) {
		binding, added := d.Run.added.bindings[definition]
		if !added {
			binding = Binding{Definition: *definition}.under(d.membershipGuards(definition))
		}
		if top := i == len(stack.Definitions)-1; folded && top {
			binding.merged = stack.Value
		} else {
			binding.absorbed = folded
		}
		if d.offer(binding); d.done {
			return
		}
	}
}
