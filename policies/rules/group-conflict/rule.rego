# METADATA
# title: An order that nobody chose picks a value
# description: Sibling groups are settled by name order alone, or inventory sources by their order.
# custom:
#   severity: warn
#   commands: [audit]
package rules["group-conflict"]

import data.lib

warn contains lib.finding(place, conflict.name, _message(conflict), _advice[conflict.by]) if {
	some conflict in input.audit.conflicts
	losers := [_step(loser, "loses") | some loser in conflict.losers]
	place := {"file": conflict.file, "line": conflict.line, "path": array.concat(losers, [_step(conflict, "wins")])}
}

_step(variable, outcome) := {
	"file": variable.file,
	"line": variable.line,
	"note": sprintf("the value for %s %s", [variable.owner, outcome]),
}

_message(conflict) := sprintf("%s of the group %s beats that of %s on %s, only because its name sorts later", [
	conflict.name,
	conflict.owner,
	concat(", ", {loser.owner | some loser in conflict.losers}),
	lib.hosts(conflict.hosts),
]) if {
	conflict.by == "name"
} else := sprintf("%s in %s beats that in %s on %s, only because its inventory source is read later", [
	conflict.name,
	conflict.file,
	concat(", ", {loser.file | some loser in conflict.losers}),
	lib.hosts(conflict.hosts),
])

_advice := {
	"name": {
		"why": "Groups of equal depth and priority apply in the order of their names, so renaming one changes the value.",
		"fix": "Set ansible_group_priority for the group that should win, in the inventory source, or keep one definition.",
	},
	"source": {
		"why": "Inventory sources add up in the order given, so swapping two -i options changes the value.",
		"fix": "Run with one inventory at a time, or move the value to a group that only one source has.",
	},
}
