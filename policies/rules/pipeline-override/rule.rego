# METADATA
# title: The box replaces what the pipeline pins
# description: The box sets a key that the command sets.
# custom:
#   severity: deny
#   commands: [check]
package rules["pipeline-override"]

import data.lib

deny contains _finding(override) if {
	some override in input.overrides
	override.also_in_command
	not override.trusted
}

# The box may name a trusted file, but the approver should see what that undoes.
warn contains _finding(override) if {
	some override in input.overrides
	override.also_in_command
	override.trusted
}

_finding(override) := lib.override_finding(override, "is already set by the pipeline's own command", {
	"why": "What the pipeline pins, such as the environment, is not the form's to change.",
	"fix": "Take it out of the box. If it is meant as a default, move it from the command into the repo's variables.",
})
