# METADATA
# title: A script's -e beats the repo's own value
# description: A constant extra var in a script or pipeline differs from what the repo defines.
# custom:
#   severity: warn
#   commands: [audit]
package rules["committed-override"]

import data.lib

warn contains lib.finding(place, constant.name, message, advice) if {
	some constant in input.audit.constants
	path := [
		{"file": constant.beats.file, "line": constant.beats.line, "note": "the repo sets it here"},
		{"file": constant.file, "line": constant.line, "note": "-e gives it another value"},
	]
	place := {"file": constant.file, "line": constant.line, "path": path}
	message := sprintf("%s is a constant -e, and beats %s%s", [
		constant.name,
		constant.beats.level_name,
		lib.at(constant.beats),
	])
	advice := {
		"why": "Extra vars beat every level, so the variable files mislead, and a run without this command differs.",
		"fix": "Move the value into the inventory, and drop the -e.",
	}
}
