# METADATA
# title: This is not the run that was approved
# description: The digest differs from the one given to --expect.
# custom:
#   severity: deny
#   commands: [check]
#   fixed: true
package rules["approval-mismatch"]

import data.lib

deny contains lib.finding({"file": "", "line": 0}, "", message, advice) if {
	input.approval.expected != ""
	input.approval.expected != input.approval.digest
	message := sprintf("this is not the run that was approved: %s changed%s", [_parts, _named])
	advice := {
		"why": "An approval covers one proposal, against one state of the repo, under one policy.",
		"fix": "Check this run again, and have its new digest approved.",
	}
}

default _named := ""

_named := sprintf(" (%s%s)", [concat("; ", array.slice(input.approval.differences, 0, 5)), _rest]) if {
	input.approval.differences != []
}

default _rest := ""

_rest := sprintf("; and %d more", [count(input.approval.differences) - 5]) if count(input.approval.differences) > 5

default _parts := "the digest"

_parts := concat(" and ", [sprintf("the %s", [part]) | some part in input.approval.changed]) if {
	input.approval.changed != []
}
