# METADATA
# title: An override changes a value's type or shape
# description: It arrives as something other than what was meant.
# custom:
#   severity: warn
#   commands: [check]
package rules["type-change"]

import data.lib

warn contains lib.finding(change, override.name, message, advice) if {
	some override in lib.overrides
	some i, change in override.type_changes
	_is_first_of_its_kind(override.type_changes, i)
	message := concat("", [override.name, " ", change.detail, _see(change)])
	advice := object.get(_advice(override.name), change.kind, _general)
}

_is_first_of_its_kind(changes, i) if {
	every earlier in array.slice(changes, 0, i) {
		earlier.kind != changes[i].kind
	}
}

_see(change) := sprintf(" (%s)", [trim_space(lib.at(change))]) if {
	change.file != ""
} else := ""

_advice(name) := {
	"truthy-string": {
		"why": `Every key=value is a string, and the string "false" counts as true.`,
		"fix": sprintf(`Pass JSON, as in -e '{"%s": false}', or write "| bool" where it is used.`, [name]),
	},
	"drops-keys": {
		"why": "An extra var replaces a whole map. It is not merged with the repo's.",
		"fix": "Give every key, or make the part that changes a variable of its own.",
	},
	"list-to-string": {
		"why": "Every key=value is a string, and a loop over a string fails or takes its letters.",
		"fix": sprintf(`Pass JSON, as in -e '{"%s": ["a", "b"]}'.`, [name]),
	},
	"text-for-number": {
		"why": "Every key=value is a string. Arithmetic on one fails or repeats it, and it never equals a number.",
		"fix": sprintf(`Pass JSON, as in -e '{"%s": 2}', or write "| int" where it is used.`, [name]),
	},
	"backslash": {
		"why": `In key=value, Ansible reads \t, \n, \\ and the like as escapes, inside quotes too.`,
		"fix": "Double every backslash, or put the value in an @file, in single quotes.",
	},
	"number-spelling": {
		"why": "Without quotes it is a number, and a number does not keep its spelling: 1.10 becomes 1.1.",
		"fix": "Put the value in quotes.",
	},
}

_general := {"why": "The tasks were written for another type.", "fix": "Pass JSON of the type that the repo uses."}
