# METADATA
# title: A host is reached in another way
# description: The work tree changes an address, a login, a jump host or another connection setting.
# custom:
#   severity: warn
#   commands: [diff]
package rules["connection-change"]

import data.lib

warn contains lib.finding(variable, variable.name, message, _advice) if {
	some variable in input.diff.variables
	variable.name_class in {"connection", "login-password"}
	message := sprintf("%s changes how Ansible reaches %s", [variable.name, lib.hosts(variable.hosts)])
}

warn contains lib.finding(changes[0], "", message, _advice) if {
	some keyword in ["connection", "remote_user", "delegate_to"]
	changes := [change | some change in input.changes; keyword in change.parameters]
	changes != []
	message := sprintf("the keyword %s changes where or as whom %s run", [keyword, lib.counted(count(changes), "task")])
}

_advice := {
	"why": "Every task, login and secret for these hosts then goes by the new way.",
	"fix": "Make sure that the new way is meant, and that you trust every machine on it.",
}
