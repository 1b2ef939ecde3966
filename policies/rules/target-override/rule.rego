# METADATA
# title: An override widens the run
# description: It adds the control node, an unlisted machine, or hosts by way of a wildcard.
# custom:
#   severity: deny
#   commands: [check]
package rules["target-override"]

import data.lib

deny contains lib.flow_finding(flow, _words(flow), _advice) if {
	some flow in lib.landings("target", ["adds-control-node", "adds-unknown-host", "widens"])
	not lib.vetted[flow.name]
}

_words(flow) := "adds the control node to the targets" if flow.effect == "adds-control-node"

_words(flow) := "adds a machine that the inventory lacks to the targets" if flow.effect == "adds-unknown-host"

_words(flow) := sprintf("widens the targets by a pattern, to take in %s", [lib.hosts(flow.hosts)]) if {
	flow.effect == "widens"
}

_advice := {
	"why": "The play's tasks and secrets would go to machines that it was not written for.",
	"fix": "Name hosts or groups of the inventory, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
}
