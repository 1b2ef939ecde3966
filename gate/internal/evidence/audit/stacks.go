package audit

import (
	"iter"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/discover"
)

// sharedStack is the definitions that one name has for some hosts of an inventory.
type sharedStack struct {
	*inventory.Stack
	Fleet *discover.Fleet
	hosts int
}

// inventoryStacks has each distinct stack of every name in every view.
func (a *Auditor) inventoryStacks() []sharedStack {
	if a.stacks != nil {
		return a.stacks
	}
	a.stacks = []sharedStack{}
	for _, v := range a.views {
		for _, name := range v.Names() {
			for stack, hosts := range stacksOf(v.Column(name), v.Fleet.Hosts()) {
				a.stacks = append(a.stacks, sharedStack{stack, v.Fleet, hosts})
			}
		}
	}
	return a.stacks
}

// stacksOf yields each distinct stack that the hosts have, in the hosts' order, with how many share it.
func stacksOf(column *inventory.Column, hosts []inventory.HostID) iter.Seq2[*inventory.Stack, int] {
	return func(yield func(*inventory.Stack, int) bool) {
		if column.Uniform() && len(hosts) > 0 {
			if stack := column.At(hosts[0]); stack != nil {
				yield(stack, len(hosts))
			}
			return
		}
		var stacks []*inventory.Stack
		counts := map[*inventory.Stack]int{}
		for _, host := range hosts {
			if stack := column.At(host); stack != nil {
				if counts[stack]++; counts[stack] == 1 {
					stacks = append(stacks, stack)
				}
			}
		}
		for _, stack := range stacks {
			if !yield(stack, counts[stack]) {
				return
			}
		}
	}
}

func isOfHost(d *value.Definition) bool {
	return value.InventoryHostVars <= d.Level && d.Level <= value.PlaybookHostVarsFile
}

// alike overlooks the type of a scalar, which INI and key=value text cannot always give.
func alike(a, b *value.Value) bool {
	isScalar := func(v *value.Value) bool {
		return v.Known() && v.Kind != value.List && v.Kind != value.Map && v.Kind != value.Object
	}
	if a.Kind == b.Kind || !isScalar(a) || !isScalar(b) {
		return value.Same(a, b)
	}
	return strings.EqualFold(a.Str(), b.Str())
}
