# METADATA
# title: A comment is part of a value
# description: A value under an INI vars header takes the comment after it for its own text.
# custom:
#   severity: warn
#   commands: [audit]
package rules["ini-comment"]

import data.lib

warn contains lib.finding(variable, variable.name, message, advice) if {
	some variable in input.audit.comments
	message := sprintf("%s of the group %s takes the comment after it as part of its value", [
		variable.name,
		variable.owner,
	])
	advice := {
		"why": "Under [GROUP:vars], a # or ; after a value starts no comment.",
		"fix": "Put the comment on a line of its own, or quote the value if it is meant to hold that text.",
	}
}
