# METADATA
# title: An override changes protective work
# description: It stops hardening, firewall, audit or patching work from running, or sets its arguments.
# custom:
#   severity: warn
#   commands: [check]
package rules["protection-override"]

import data.lib

deny contains _finding(flow) if {
	some flow in _landings
	lib.boxed[flow.name]
}

deny contains finding if some finding in lib.box_findings(_found, _words, _advice)

warn contains _finding(flow) if {
	some flow in _landings
	not lib.boxed[flow.name]
}

warn contains finding if some finding in lib.owner_findings(_found, _words, _advice)

_found := [landing | some landing in lib.objections("protection-override"); not _switching[landing.name]]

_switching := {flow.name | some flow in _landings}

_words := {"": "changes a setting of protective work"}

_advice := {
	"why": "One plain word there can open a port or allow a login, and the run still ends green.",
	"fix": "Set it in the inventory where it is reviewed, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
}

_landings := [flow | some flow in lib.landings("protection", ["switches-off"]); not lib.vetted[flow.name]]

_finding(flow) := lib.flow_finding(flow, sprintf("switches protective work off on %s", [lib.hosts(flow.hosts)]), {
	"why": "The run still ends green, and nothing in the repo shows that the work was skipped.",
	"fix": "Drop it, set it in the inventory where it is reviewed, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
})
