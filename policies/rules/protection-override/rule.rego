# METADATA
# title: An override switches protective work off
# description: It stops hardening, firewall, audit or patching work from running.
# custom:
#   severity: warn
#   commands: [check]
package rules["protection-override"]

import data.lib

deny contains _finding(flow) if {
	some flow in _landings
	lib.boxed[flow.name]
}

warn contains _finding(flow) if {
	some flow in _landings
	not lib.boxed[flow.name]
}

_landings := [flow | some flow in lib.landings("protection", ["switches-off"]); not lib.vetted[flow.name]]

_finding(flow) := lib.flow_finding(flow, sprintf("switches protective work off on %s", [lib.hosts(flow.hosts)]), {
	"why": "The run still ends green, and nothing in the repo shows that the work was skipped.",
	"fix": "Drop it, set it in the inventory where it is reviewed, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
})
