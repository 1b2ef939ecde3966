# METADATA
# title: An override changes what a shell runs
# description: Its value adds shell syntax to a command, or names the program that is run.
# custom:
#   severity: deny
#   commands: [check]
package rules["shell-injection"]

import data.lib

deny contains lib.flow_finding(flow, words, {"why": _why, "fix": _fix(flow.effect)}) if {
	some flow in lib.landings("shell", lib.shell_effects)
	words := sprintf("%s for %s", [_words[flow.effect], lib.hosts(flow.hosts)])
}

_words := {
	"adds-command": "adds a command to a shell line",
	"adds-expansion": "adds a $ or backtick expansion to a shell line",
	"adds-redirection": "adds a redirection to a shell line",
	"breaks-quoting": "breaks the quoting of a shell line",
	"adds-comment": "comments out the rest of a shell line",
	"names-program": "names the program or module that is run",
}

_why := "Whoever writes the value decides what runs, with the task's privileges."

_fix(effect) := "Write the program in the task, or let the override pick one from a map in the repo." if {
	effect == "names-program"
} else := "Give a plain value, or write `| quote` after the variable in the task, outside any quotes."
