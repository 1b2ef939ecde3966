package vars

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// IsLoopback reports whether name is one of the control node's own.
func IsLoopback(name string) bool {
	return name == "localhost" || name == "::1" || strings.HasPrefix(name, "127.") && strings.Trim(name, "0123456789.") == ""
}

// IsLocalConnection reports whether v may be the name of the local connection plugin.
func IsLocalConnection(v *value.Value) bool {
	return slices.ContainsFunc(v.Alternatives(), func(one *value.Value) bool {
		return one.Kind == value.String && (one.Text == "local" || strings.HasSuffix(one.Text, ".local"))
	})
}

// IsControlNode reports whether the scope's hosts are the control node, by name or by connection.
func (s *Scope) IsControlNode() bool {
	if s.host == noHost || s.IsIn(s.Run.Single(s.Run.Inventory.Localhost())) {
		return true
	}
	outer := s.stack.current
	s.stack.current = nil
	defer func() { s.stack.current = outer }()
	connection := s.Read("ansible_connection").Value
	return connection.Known() && IsLocalConnection(connection)
}

// IsNamedAsControlNode reports whether the scope's hosts go by one of the control node's own names or addresses.
func (s *Scope) IsNamedAsControlNode() bool {
	hosts := s.Run.Inventory
	narrow(s, "loopback", func(host inventory.HostID) bool { return IsLoopback(hosts.Name(host)) })
	if s.host == noHost || IsLoopback(hosts.Name(s.host)) {
		return true
	}
	column := s.play.inventoryVars().Column("ansible_host")
	if column == nil {
		return false
	}
	isLoopback := func(host inventory.HostID) bool {
		return column.At(host) != nil && IsLoopback(column.At(host).Value.Text)
	}
	narrow(s, [2]any{column, "loopback"}, isLoopback)
	return isLoopback(s.host)
}

// Delegate evaluates delegate_to, or returns nil if the task runs on its own host.
func (s *Scope) Delegate() *Reading {
	written := s.Keyword("delegate_to")
	if written == nil {
		return nil
	}
	reading := s.Evaluate("delegate_to", written)
	if NamesNoDelegate(reading.Value) {
		return nil
	}
	return reading
}

// NamesNoDelegate is true of a delegate_to that surely leaves the task on its own host.
func NamesNoDelegate(v *value.Value) bool { return v.Known() && (!v.Truthy() || IsOmitted(v)) }

// RunsOnControlNode reports whether the task's module may run there: by its host, its connection or its delegate.
func (s *Scope) RunsOnControlNode() bool {
	delegate := s.Delegate()
	if written := s.Keyword("connection"); written != nil {
		// Without a delegate, a variable of the host may beat a keyword that is sure.
		if connection := s.Evaluate("connection", written).Value; IsLocalConnection(connection) && (delegate != nil || !connection.Known()) {
			return true
		}
	}
	if delegate == nil {
		return s.IsControlNode()
	}
	return slices.ContainsFunc(delegate.Value.Alternatives(), func(name *value.Value) bool {
		host, ok := s.Run.FindHost(name.Text)
		return name.Kind == value.String && ok && (IsLoopback(name.Text) || s.On(s.Run.Single(host)).IsControlNode())
	})
}
