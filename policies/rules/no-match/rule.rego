# METADATA
# title: A limit or a tag matches nothing
# description: A name in --limit, --tags or --skip-tags is no host, group or tag of the run.
# custom:
#   severity: warn
#   commands: [check]
package rules["no-match"]

import data.lib

warn contains lib.finding({"file": "", "line": 0}, "", message, advice) if {
	some name in input.unmatched
	message := sprintf("%s in %s matches %s", [name.name, name.option, _nothing(name.option)])
	advice := {
		"why": "Ansible goes on without it, and the run still ends green.",
		"fix": _fix(name.nearest),
	}
}

_nothing(option) := "no host or group" if {
	option == "--limit"
} else := "no task that the run loads"

_fix(nearest) := "Check its spelling, or leave it out." if {
	nearest == ""
} else := sprintf("Did you mean %s?", [nearest])
