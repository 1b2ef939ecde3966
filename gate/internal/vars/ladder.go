package vars

import (
	"iter"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// descent goes down the ladder for one name, until yield has had enough.
type descent struct {
	*Scope
	name string
	// Without yield, it keeps those that may win in found.
	yield func(Binding) bool
	found []Binding
	done  bool
}

func (d *descent) offer(binding Binding) {
	switch {
	case d.done:
	case d.yield != nil:
		d.done = !d.yield(binding)
	default:
		d.done = !d.contend(binding)
	}
}

func (d *descent) layers(layers ...*Layer) {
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
		s.noteDefinitionsRead(name)
		d := descent{Scope: s, name: name, yield: yield}
		d.ladder()
	}
}

func (d *descent) ladder() {
	if d.hostOnly {
		d.hostLadder()
	} else {
		d.taskLadder()
	}
}

var noRole Role

func (d *descent) taskLadder() {
	role := d.Frame.Role
	if role == nil {
		role = &noRole
	}
	d.layers(d.loop)
	d.builtin(0, d.playMagic)
	d.builtin(0, d.runMagic)
	if d.name == "ansible_managed" && d.stack.files > 0 && d.isDefined() && d.isOlder() {
		d.builtin(0, d.templateMagic)
	}
	d.extraVars()
	d.layers(d.Frame.includeParams...)
	if d.layers(role.params...); d.done {
		return
	}
	if !d.beforeTasks {
		d.taskWrites()
	}
	if d.Task != nil && !d.done {
		d.layers(d.Run.Layer(d.Task.Vars, value.TaskVars, ""))
	}
	d.layers(d.Frame.blockVars...)
	if d.layers(role.vars...); d.done {
		return
	}
	d.public(&d.play.public.vars)
	d.store(d.play.filesFor(d.host))
	d.layers(d.play.vars...)
	d.hostRungs()
	if d.layers(role.defaults...); d.done {
		return
	}
	d.public(&d.play.public.defaults)
	d.connectionDefault()
	d.builtin(0, d.templateMagic)
	d.builtin(value.HostFacts, d.ungatheredFact)
}

// isDefined reports whether the name has a definition outside any template file.
func (d *descent) isDefined() bool { return len(d.Without(d.ignored...).contenders(d.name)) > 0 }

func (d *descent) hostLadder() {
	lazy.Put(&d.Run.readThroughHostvars, d.name, true)
	d.builtin(0, d.runMagic)
	d.extraVars()
	d.taskWrites()
	d.hostRungs()
	d.builtin(value.HostFacts, d.ungatheredFact)
}

var givenByCommand = value.GiveUp(value.Prompt.Because("a command may set it"))

func (d *descent) extraVars() {
	if entry := d.Run.ExtraVars.Entry(d.name); entry.Key != nil && !slices.Contains(d.ignored, d.name) {
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: entry.Value, Level: value.ExtraVars, Pos: entry.Key.Pos}})
	} else if d.Run.MayBeGiven[d.name] {
		d.offer(Binding{Definition: value.Definition{Name: d.name, Value: givenByCommand, Level: value.ExtraVars, Maybe: true}})
	}
}

func (d *descent) taskWrites() {
	for _, written := range []struct {
		level value.Level
		store store
	}{{value.SetFact, d.Run.setFacts}, {value.IncludeVars, d.Run.includeVars}} {
		if d.pending != nil {
			for _, w := range slices.Backward(*d.pending) {
				if w.Name == d.name && w.Level == written.level && w.Hosts == nil {
					d.offer(w.Binding)
				}
			}
		}
		d.unnamedWrites(written.level)
		d.store(written.store)
	}
}

func (d *descent) hostRungs() {
	if d.host == noHost {
		return
	}
	if d.beforeTasks {
		d.store(d.Run.cachedFacts)
	}
	d.builtin(value.HostFacts, d.gatheredFact)
	d.builtin(0, d.hostMagic)
	if d.done {
		return
	}
	column := d.taskInventoryVars().Column(d.name)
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
			binding = Binding{Definition: *definition}.Under(d.membershipGuards(definition))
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
