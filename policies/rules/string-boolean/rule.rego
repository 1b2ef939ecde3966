# METADATA
# title: An INI false is text
# description: A false or no in an INI inventory stays text, which counts as true where it is tested.
# custom:
#   severity: warn
#   commands: [audit]
package rules["string-boolean"]

import data.lib

warn contains lib.finding(place, variable.name, message, advice) if {
	some variable in input.audit.text_booleans
	place := object.union(variable, {"path": [object.union(variable.tested_at, {"note": "tested here"})]})
	message := sprintf(`%s is the text "%s", which counts as true%s`, [
		variable.name,
		variable.word,
		lib.at(variable.tested_at),
	])
	advice := {
		"why": "An INI inventory reads only True and False as booleans. Any other word is text, and text is true.",
		"fix": "Write False with a capital, or add | bool where it is tested.",
	}
}
