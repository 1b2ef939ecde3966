# METADATA
# title: An override replaces what Ansible sets
# description: It names a magic variable or, from the box, a task's result.
# custom:
#   severity: deny
#   commands: [check]
package rules["reserved-override"]

import data.lib

deny contains lib.override_finding(override, words, _advice) if {
	some override in lib.overrides
	override.name_class == "magic"
	words := sprintf("replaces a variable that Ansible itself sets, on %s", [lib.hosts(input.run.hosts)])
}

deny contains lib.finding(place, override.name, message, _result_advice) if {
	some override in lib.overrides
	override.source == "box"
	override.name_class != "magic"
	task := override.registered_at[0]
	place := {"file": task.file, "line": task.line, "path": override.registered_at}
	message := sprintf("%s replaces the result that a task registers%s%s", [
		override.name,
		lib.at(task),
		lib.origin(override),
	])
}

_advice := {
	"why": "Plays rely on these names to know the host, its groups and the run.",
	"fix": "Drop it. Use --limit, --tags, --check or a variable of your own instead.",
}

_result_advice := {
	"why": "An extra var beats register, so later tasks would act on a result that the task never gave.",
	"fix": "Take it out of the box. If the name is meant as an input, register the result under another.",
}
