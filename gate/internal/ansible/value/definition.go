package value

import "github.com/vargate/vargate/gate/internal/source"

// Level is a rung of Ansible's precedence ladder. A higher one wins.
type Level uint8

// The ladder.
const (
	CommandLineOption Level = iota + 1
	RoleDefaults
	InventoryGroupVars
	InventoryGroupVarsAll
	PlaybookGroupVarsAll
	InventoryGroupVarsFile
	PlaybookGroupVarsFile
	InventoryHostVars
	InventoryHostVarsFile
	PlaybookHostVarsFile
	HostFacts
	PlayVars
	PlayPrompt
	PlayVarsFiles
	RoleVars
	BlockVars
	TaskVars
	IncludeVars
	SetFact
	RoleParams
	IncludeParams
	ExtraVars
)

var levelNames = [...]string{
	"set by Ansible", "command-line option", "role defaults", "group vars in the inventory",
	"inventory group_vars/all", "playbook group_vars/all", "inventory group_vars", "playbook group_vars",
	"host vars in the inventory", "inventory host_vars", "playbook host_vars", "host facts",
	"play vars", "vars_prompt", "vars_files", "role vars", "block vars", "task vars",
	"include_vars", "set_fact or register", "role params", "include params", "extra vars",
}

// String names the level. The zero Level is what Ansible sets itself, such as magic variables.
func (l Level) String() string { return levelNames[l] }

// Definition is one place that gives a variable a value.
type Definition struct {
	Name  string
	Value *Value
	Level Level
	// Pos is the place of the name.
	Pos source.Pos
	// Owner is the group, host or role that the definition belongs to, if any.
	Owner string
	// Maybe says that only a run can tell whether the definition applies.
	Maybe bool
}

// InSource is true of what an inventory source itself defines, as against the folders of variables beside it.
func (l Level) InSource() bool { return l == InventoryGroupVars || l == InventoryHostVars }
