# METADATA
# title: A variable beats an option
# description: -u, -c or --become-user loses to a variable on some host.
# custom:
#   severity: warn
#   commands: [check]
package rules["option-outranked"]

import data.lib

warn contains lib.finding(each, each.variable, message, advice) if {
	some each in input.outranked
	message := sprintf("%s has no effect on %s, where %s beats it", [each.option, lib.hosts(each.hosts), each.variable])
	advice := {
		"why": "An option is the weakest of Ansible's levels, so the run goes by the variable.",
		"fix": "Leave the option out, or change the variable.",
	}
}
