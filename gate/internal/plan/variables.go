package plan

import (
	"github.com/vargate/vargate/gate/internal/ansible/inventory"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/vars"
)

// Place is a point that two plans of one repo can share: a task, or else the start or the end of a play.
type Place struct {
	Play  *playbook.Play
	Task  *playbook.Task
	AtEnd bool
}

// PlaceOf is the place of a task, or of the start of a play.
func PlaceOf(site vars.Site) Place { return Place{Play: site.Play, Task: site.Task} }

// Setting is one input to how Ansible connects.
type Setting struct {
	Name string
	From SettingSource
	// Delegate names the host whose variable it is, if that is not the task's own.
	Delegate string
}

// SettingSource says what gives a Setting.
type SettingSource uint8

// The sources.
const (
	FromVariable SettingSource = iota
	FromKeyword
	FromAddHost
)

// Connection is a setting as one class of hosts has it at one place.
type Connection struct {
	vars.Site
	Place   Place
	Setting Setting
	Reading *vars.Reading
	// Plugin is the host's ansible_connection, where only some plugins read the setting.
	Plugin *value.Value
	// OfControlNode says that the setting makes a connection local, for a machine that goes by one of the control node's own names.
	OfControlNode bool
}

// Transport is the connection plugin of a class of hosts.
type Transport struct {
	Class  *vars.Class
	Plugin *value.Value
	// RemoteOnDefault says that the hosts are not the control node, and name no connection of their own, so that -c applies.
	RemoteOnDefault bool
}

// Replacement is what an override takes the place of, for one class of hosts.
type Replacement struct {
	Class *vars.Class
	// AtTask is false at the start of a play.
	AtTask   bool
	Was, Now *vars.Reading
	// Beside is what it would be with the other overrides, where Was leaves those out too. Otherwise it is nil.
	Beside *vars.Reading
}

// Derivation is a variable that holds an override, on the first host where it does.
type Derivation struct {
	vars.Site
	Override string
	Now      *vars.Reading
	// Was is nil where a task has already fixed the value, or where Now is not known.
	Was *value.Value
}

// Explained is every variable that was asked for, at the first place where some hosts come to be explained.
type Explained struct {
	Class *vars.Class
	// Order is that of the place which was asked about.
	Order int
	// Failure is what would surely have failed the run by then.
	Failure error
	// Open has what may keep the hosts from coming to the task.
	Open      []*vars.Guard
	Inventory *inventory.Inventory
	Variables []Variable
}

// Variable is what one class of hosts receives under a name.
type Variable struct {
	Class   *vars.Class
	Reading *vars.Reading
	// Definitions are all that apply, highest first.
	Definitions []vars.Binding
}

// Ranking is how the definitions of a name fare for one class of hosts, at the start of a play or at a task that may read it.
type Ranking struct {
	vars.Site
	Name string
	// Above are those above the facts, highest first. Winner is the one of them that beats the inventory's, if any does.
	Above  []vars.Contender
	Winner *value.Definition
	// Column has the inventory's definitions, and is nil if there are none.
	Column *inventory.Column
}

// Outranked is an option that a variable beats on some hosts.
type Outranked struct {
	Class    *vars.Class
	Option   proposal.Option
	Variable *vars.Reading
}

// RoleArgument is a variable that a role's argument spec declares, as the role starts.
type RoleArgument struct {
	vars.Site
	// Spec is the entry of the spec's options.
	Spec    value.Entry
	Reading *vars.Reading
}
