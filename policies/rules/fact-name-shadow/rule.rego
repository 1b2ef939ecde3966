# METADATA
# title: A variable has the name of a fact
# description: A variable hides a gathered fact, or the fact replaces it.
# custom:
#   severity: warn
#   commands: [audit]
package rules["fact-name-shadow"]

import data.lib

warn contains lib.finding(variable, variable.name, message, advice) if {
	some variable in input.audit.fact_names
	message := sprintf("%s in %s has the name of a fact, %s", [variable.name, variable.level_name, _outcome(variable)])
	advice := {
		"why": "Tasks and roles that expect one of the two get the other, and ansible_facts disagrees with the variable.",
		"fix": "Give the variable a name of its own, and read the fact from ansible_facts.",
	}
}

_outcome(variable) := "and hides it" if {
	variable.level > 11
} else := "which replaces it once facts are gathered"
