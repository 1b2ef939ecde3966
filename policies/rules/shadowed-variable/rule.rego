# METADATA
# title: No task can receive a value
# description: A value of the inventory or of a play's vars is always beaten, or a key is written twice.
# custom:
#   severity: warn
#   commands: [audit]
package rules["shadowed-variable"]

import data.lib

warn contains lib.finding(place, value.name, message, advice) if {
	some value in input.audit.shadowed
	place := {"file": value.file, "line": value.line, "path": [_step(value, "loses"), _step(value.by, "wins")]}
	message := sprintf("%s%s reaches no task: it is always beaten, as by %s%s", [
		value.name,
		_whose(value),
		value.by.level_name,
		lib.at(value.by),
	])
	advice := {
		"why": "The value looks like a setting, but changing it changes nothing.",
		"fix": "Delete it, or move the value that beats it to a lower level, such as role defaults or group_vars/all.",
	}
}

warn contains lib.finding(place, key.name, message, advice) if {
	some key in input.audit.duplicates
	not key.same
	path := [
		{"file": key.first.file, "line": key.first.line, "note": "this value is dropped"},
		{"file": key.file, "line": key.line, "note": "this one replaces it"},
	]
	place := {"file": key.file, "line": key.line, "path": path}
	message := sprintf("%s is written twice, so its value at line %d is dropped", [key.name, key.first.line])
	advice := {
		"why": "Ansible keeps only the last value of a key, and does not merge the two.",
		"fix": "Merge them, or delete one. duplicate_dict_key = error in ansible.cfg makes Ansible refuse such a file.",
	}
}

_step(variable, outcome) := {
	"file": variable.file,
	"line": variable.line,
	"note": sprintf("%s (level %d) %s", [variable.level_name, variable.level, outcome]),
}

_whose(value) := "" if {
	value.owner == ""
} else := sprintf(" of %s and %s", [value.owner, lib.counted(value.others, "other host")]) if {
	value.others > 0
} else := sprintf(" of %s", [value.owner])
