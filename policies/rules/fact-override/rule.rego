# METADATA
# title: An override forges a fact
# description: It names a fact, or changes which facts are gathered.
# custom:
#   severity: deny
#   commands: [check]
package rules["fact-override"]

import data.lib

deny contains lib.override_finding(override, words, _advice) if {
	some override in lib.overrides
	override.name_class == "fact"
	words := sprintf("replaces a fact on %s", [lib.hosts(input.run.hosts)])
}

deny contains lib.flow_finding(flow, words, _gathering_advice) if {
	some flow in lib.landings("fact-setting", ["changes"])
	not _facts[flow.name]
	words := sprintf("changes which facts are gathered from %s", [lib.hosts(flow.hosts)])
}

_facts := {override.name | some override in lib.overrides; override.name_class == "fact"}

_advice := {
	"why": "Tasks take facts for the truth about a host, and an extra var beats what every host reports.",
	"fix": "Drop it. To steer the play, give it a variable of its own whose default is the fact.",
}

_gathering_advice := {
	"why": "Ansible runs the programs that it finds in fact_path, and checks go blind when a subset is left out.",
	"fix": "Drop it, or let the override choose among values that the repo holds.",
}
