package inventory

import (
	"cmp"
	"iter"
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Stack is the definitions that one name has for some hosts.
type Stack struct {
	// Definitions is lowest first. Each Owner is a group or a host.
	Definitions []*value.Definition
	// Value is the last one's, or under hash_behaviour=merge, the merge of them all.
	Value *value.Value
}

// Column has one name's stack for every host that was loaded when it was made. It is immutable.
type Column struct {
	inv *Inventory
	// A host has its own stack, or else its class's, or else the base, which is that of "all".
	byHost, byClass table[*Stack]
	base            *Stack
	uniform         bool
}

// Column is nil if no loaded host has a definition of the name.
func (v *Vars) Column(name string) *Column {
	v.mu.RLock()
	column, defined := v.columns[name], v.names[name] != nil || v.isUnparsed(name)
	v.mu.RUnlock()
	if column != nil || !defined {
		return column
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.parse(name); v.columns[name] == nil && v.names[name] != nil {
		v.columns[name] = v.buildColumn(v.names[name])
	}
	return v.columns[name]
}

// At is nil if the host has no definition. Hosts with the same definitions share the pointer.
func (c *Column) At(id HostID) *Stack {
	if c == nil {
		return nil
	}
	if stack := c.byHost.get(id); stack != nil {
		return stack
	}
	return cmp.Or(c.byClass.get(c.inv.hosts[id].class), c.base)
}

// Uniform reports whether every loaded host has the same stack.
func (c *Column) Uniform() bool { return c == nil || c.uniform }

type columnBuilder struct {
	*Vars
	column  *Column
	ofGroup map[groupID][]occurrence
	scratch []occurrence
}

func (v *Vars) buildColumn(list *occurrences) *Column {
	b := columnBuilder{Vars: v, column: &Column{inv: v.inv}, ofGroup: map[groupID][]occurrence{}}
	for run := range byOwner(list.ofGroups) {
		b.ofGroup[run[0].owner] = run
	}
	if ofAll := b.ofGroup[allGroup]; ofAll != nil {
		b.column.base = b.stack(slices.Clone(ofAll))
	}
	stacks, classes := b.stackClasses(list.ofGroups)
	b.stackHosts(list.ofHosts)
	b.column.uniform = v.hostCount == 1 || len(list.ofHosts) == 0 && (stacks == 0 || stacks == 1 && classes == v.classCount)
	return b.column
}

func byOwner(list []occurrence) iter.Seq[[]occurrence] {
	return func(yield func([]occurrence) bool) {
		for start, end := 0, 0; start < len(list); start = end {
			for end < len(list) && list[end].owner == list[start].owner {
				end++
			}
			if !yield(list[start:end]) {
				return
			}
		}
	}
}

// stackClasses serves each class that has a definition from a group other than "all". It counts the
// distinct stacks, and those classes.
func (b *columnBuilder) stackClasses(ofGroups []occurrence) (stacks, classes int) {
	var affected []int32
	for run := range byOwner(ofGroups) {
		if run[0].owner != allGroup {
			affected = append(affected, b.groupClasses[run[0].owner]...)
		}
	}
	if len(affected) == 0 {
		return 0, 0
	}
	b.column.byClass = newTable[*Stack](len(b.inv.classes), len(affected))
	byDefiners := map[string]*Stack{}
	var key []byte
	for _, index := range affected {
		if b.column.byClass.get(index) != nil {
			continue
		}
		c := &b.inv.classes[index]
		key = key[:0]
		for _, group := range c.groups {
			if b.ofGroup[group.id] != nil {
				key = membership{group.id, c.maybe[group.id]}.appendTo(key)
			}
		}
		if byDefiners[string(key)] == nil {
			byDefiners[string(key)] = b.stack(b.gather(c))
		}
		b.column.byClass.set(index, byDefiners[string(key)])
		classes++
	}
	return len(byDefiners), classes
}

func (b *columnBuilder) stackHosts(ofHosts []occurrence) {
	if len(ofHosts) == 0 {
		return
	}
	b.column.byHost = newTable[*Stack](len(b.inv.hosts), len(ofHosts))
	for run := range byOwner(ofHosts) {
		b.scratch = append(b.gather(b.inv.classOf(run[0].owner)), run...)
		b.column.byHost.set(run[0].owner, b.stack(b.scratch))
	}
}

// gather gives what a class has from its groups, in a buffer that the next call reuses.
func (b *columnBuilder) gather(c *class) []occurrence {
	b.scratch = b.scratch[:0]
	for _, group := range c.groups {
		for _, o := range b.ofGroup[group.id] {
			if c.maybe[group.id] {
				o.definition = b.inv.asMaybe(o.definition)
			}
			b.scratch = append(b.scratch, o)
		}
	}
	return b.scratch
}

// stack orders the list, which is in group order already: layer and folder outrank that.
func (b *columnBuilder) stack(list []occurrence) *Stack {
	slices.SortStableFunc(list, func(x, y occurrence) int {
		return cmp.Or(cmp.Compare(x.rank, y.rank), cmp.Compare(x.folder, y.folder))
	})
	stack := &Stack{Definitions: make([]*value.Definition, len(list)), Value: list[len(list)-1].definition.Value}
	for i, o := range list {
		stack.Definitions[i] = o.definition
	}
	if b.inv.docs.Settings.MergeHashes && stack.Value.Kind == value.Map {
		stack.Value = fold(list)
	}
	return stack
}

// fold merges each part, then the parts of each layer, then the layers, for merging is not associative.
// A part is one folder, or what the sources give one group.
func fold(list []occurrence) *value.Value {
	var total, ofLayer, ofPart *value.Value
	for i, o := range list {
		ofPart = value.Merge(ofPart, o.definition.Value)
		layerEnds := i+1 == len(list) || list[i+1].rank != o.rank
		if layerEnds || list[i+1].folder != o.folder ||
			o.definition.Level == value.InventoryGroupVars && list[i+1].definition.Owner != o.definition.Owner {
			ofLayer, ofPart = value.Merge(ofLayer, ofPart), nil
		}
		if layerEnds {
			total, ofLayer = value.Merge(total, ofLayer), nil
		}
	}
	return total
}
