package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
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
