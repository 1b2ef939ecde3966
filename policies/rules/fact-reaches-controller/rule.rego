# METADATA
# title: A host writes part of a command for the control node
# description: A fact or a host's output lands unquoted in a shell on the control node, or names a file there.
# custom:
#   severity: deny
#   commands: [check, audit]
package rules["fact-reaches-controller"]

import data.lib

deny contains lib.flow_finding(flow, words, advice) if {
	some flow in input.flows
	flow.sink == "controller-shell"
	words := sprintf("comes from %s, and lands unquoted in a shell on the control node", [lib.hosts(flow.hosts)])
	advice := {
		"why": "One compromised host could run commands on the machine that holds the keys to all the others.",
		"fix": "Write `| quote` after it, outside any quotes, or use a module that starts no shell.",
		"remedy": {"kind": "except"},
	}
}

deny contains lib.flow_finding(flow, words, advice) if {
	some flow in input.flows
	flow.sink == "controller-path"
	flow.from == "fact"
	words := sprintf("comes from %s, and is the whole path of a file of the control node", [lib.hosts(flow.hosts)])
	advice := {
		"why": "One compromised host could ask for any file of the machine that holds the keys to all the others.",
		"fix": "Name the folder in the task and write `| basename` after the fact, or let it pick from a map in the repo.",
		"remedy": {"kind": "except"},
	}
}
