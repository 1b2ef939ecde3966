package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// FindHost finds a host by name. The control node answers to its usual names even if it is not listed.
func (r *Run) FindHost(name string) (inventory.HostID, bool) {
	if host, ok := r.Inventory.Find(name); ok {
		return host, true
	}
	return r.Inventory.Localhost(), IsLoopback(name)
}

// hostName is a host's name, as far as it is known.
func (r *Run) hostName(host inventory.HostID) *value.Value {
	if name := r.added.names[host]; name != nil {
		return name
	}
	if standIn, ok := r.Inventory.StandIn(); ok && host == standIn {
		return value.GiveUp(value.DynamicInventory.Because("a host of a dynamic inventory"))
	}
	return value.NewString(r.Inventory.Name(host))
}

func (r *Run) hostNames(hosts []inventory.HostID) *value.Value {
	names := make([]*value.Value, len(hosts))
	for i, host := range hosts {
		names[i] = r.hostName(host)
	}
	list := value.NewList(names...)
	if _, dynamic := r.Inventory.StandIn(); dynamic {
		return value.GiveUp(value.DynamicInventory.Because("the hosts of a dynamic inventory"), list)
	}
	return list
}

// ownName stands for inventory_hostname where only its place on the ladder is asked for.
var ownName = value.NewString("")

type namesKey struct {
	hosts *inventory.Inventory
	first *value.Value
	count int
}

// IsHostAmong answers whether inventory_hostname is one of some names, and parts the class by that answer alone.
func (e environment) IsHostAmong(names []*value.Value) (is, answered bool) {
	is, answered = e.isHostAmong(names)
	e.noteInput(func(then *Scope) bool {
		isThen, answeredThen := then.isHostAmong(names)
		return isThen == is && answeredThen == answered
	})
	return is, answered
}

func (s *Scope) isHostAmong(names []*value.Value) (is, answered bool) {
	run := s.Run
	if _, dynamic := run.Inventory.StandIn(); dynamic || s.host == noHost || len(run.added.names) > 0 || len(names) == 0 {
		return false, false
	}
	probe := *s
	probe.nameless = true
	for binding := range probe.Bindings("inventory_hostname") {
		answered = binding.Value == ownName
		break
	}
	if _, watched := run.Watched["inventory_hostname"]; !answered || watched {
		return false, false
	}
	return s.IsIn(run.hostsNamed(names)), true
}

func (r *Run) hostsNamed(names []*value.Value) *inventory.HostSet {
	find := func(name *value.Value) (inventory.HostID, bool) {
		host, found := r.FindHost(name.Text)
		return host, found && r.Inventory.Name(host) == name.Text
	}
	if len(names) == 1 {
		if host, found := find(names[0]); found {
			return r.Single(host)
		}
		return nil
	}
	// The lists of groups are read again and again.
	key := namesKey{r.Inventory, names[0], len(names)}
	if known := r.named[key]; known.set != nil && slices.Equal(known.names, names) {
		return known.set
	}
	var hosts []inventory.HostID
	for _, name := range names {
		if host, found := find(name); found {
			hosts = append(hosts, host)
		}
	}
	lazy.Put(&r.named, key, namedHosts{names, inventory.NewHostSet(hosts...)})
	return r.named[key].set
}

type namedHosts struct {
	names []*value.Value
	set   *inventory.HostSet
}
