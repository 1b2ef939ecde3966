# METADATA
# title: The run is sure to stop
# description: An undefined variable, a wrong type, an assert, a fail or an argument spec will stop it.
# custom:
#   severity: warn
#   commands: [check]
package rules["will-fail"]

import data.lib

warn contains lib.finding(failure, failure.variable, message, advice) if {
	some failure in input.failures
	message := sprintf("the run will stop at %s: %s", [failure.subject, failure.detail])
	advice := {
		"why": "The tasks before it will have run, which can leave a host half deployed.",
		"fix": _fixes[failure.kind],
	}
}

_fixes := {
	"undefined": "Give it a value, in the command or in the repo.",
	"invalid": "Give a value of the type that the task expects. From key=value or a field, every value is text.",
	"assert": "Give values that the check accepts.",
	"fail": "Give values that keep this task from running.",
	"argument": "Give a value that the role's argument spec accepts.",
}
