# METADATA
# title: An override adds arguments to a command
# description: It adds an option, a glob or an environment variable, or splits a word that the repo wrote.
# custom:
#   severity: warn
#   commands: [check]
package rules["argument-injection"]

import data.lib

deny contains _finding(flow) if {
	some flow in _landings
	lib.boxed[flow.name]
}

warn contains _finding(flow) if {
	some flow in _landings
	not lib.boxed[flow.name]
}

_landings := [flow |
	some flow in lib.landings("shell", ["splits-word", "adds-option", "adds-glob", "names-variable"])
	not lib.vetted[flow.name]
	not _injected[flow.name]
]

# shell-injection speaks for these.
_injected := {flow.name | some flow in lib.flows("shell", lib.shell_effects)}

_finding(flow) := lib.flow_finding(flow, sprintf("%s for %s", [_words[flow.effect], lib.hosts(flow.hosts)]), {
	"why": "The command gets arguments that its author did not plan for, such as a second path to delete.",
	"fix": "Give one plain word, write `| quote` in the task, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
})

_words := {
	"splits-word": "splits one word of a command into several",
	"adds-option": "adds an option to a command",
	"adds-glob": "adds a glob to a command",
	"names-variable": "has Ansible put an environment variable into a command",
}
