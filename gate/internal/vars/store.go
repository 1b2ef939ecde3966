package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
)

// store holds variables that differ by host, oldest first for each name.
type store map[string][]*batch

// batch is what one task wrote to one name.
type batch struct {
	task *playbook.Task
	// binding is for hosts, or for every host if that is nil.
	binding *Binding
	hosts   *inventory.HostSet
	// byHost takes their place once the task has written for a second class.
	byHost map[inventory.HostID]*Binding
}

func (b *batch) at(host inventory.HostID) *Binding {
	switch {
	case b.byHost != nil:
		return b.byHost[host]
	case b.hosts == nil || b.hosts.Has(host):
		return b.binding
	}
	return nil
}

func (st store) put(task *playbook.Task, hosts *inventory.HostSet, binding Binding) {
	batches := st[binding.Name]
	// Joining the latest batches keeps a name's history short however many classes there are.
	open := len(batches)
	for open > 0 && hosts != nil && batches[open-1].task == task && batches[open-1].lacks(hosts) {
		open--
	}
	if open == len(batches) {
		st[binding.Name] = append(batches, &batch{task: task, binding: &binding, hosts: hosts})
		return
	}
	batches[open] = batches[open].with(hosts, &binding)
}

func (st store) latest(name string) *batch {
	if batches := st[name]; len(batches) > 0 {
		return batches[len(batches)-1]
	}
	return nil
}

func (b *batch) lacks(hosts *inventory.HostSet) bool {
	return !slices.ContainsFunc(hosts.IDs(), func(host inventory.HostID) bool { return b.at(host) != nil })
}

// with returns a new batch, since splits are remembered by a batch's address.
func (b *batch) with(hosts *inventory.HostSet, binding *Binding) *batch {
	joined := &batch{task: b.task, byHost: b.byHost}
	if joined.byHost == nil {
		joined.byHost = map[inventory.HostID]*Binding{}
		for _, host := range b.hosts.IDs() {
			joined.byHost[host] = b.binding
		}
	}
	for _, host := range hosts.IDs() {
		joined.byHost[host] = binding
	}
	return joined
}

func (d *descent) store(st store) {
	for _, b := range slices.Backward(st[d.name]) {
		if d.done {
			return
		}
		if b.byHost != nil {
			narrow(d.Scope, b, b.at)
		} else if b.hosts != nil {
			d.IsIn(b.hosts)
		}
		if binding := b.at(d.host); binding != nil {
			d.offer(*binding)
		}
	}
}
