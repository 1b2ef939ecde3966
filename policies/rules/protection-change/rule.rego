# METADATA
# title: A host loses protection, or gets a secret
# description: Protective work stops for a host, or a secret reaches a host that did not have it.
# custom:
#   severity: warn
#   commands: [diff]
package rules["protection-change"]

import data.lib

warn contains lib.finding(changes[0], "", message, _lost) if {
	some work in {change.protective | some change in input.changes; change.unprotected > 0}
	changes := [change | some change in input.changes; change.unprotected > 0; change.protective == work]
	hosts := max([change.unprotected | some change in changes])
	message := sprintf("%s stops or is weakened for %s", [work, lib.hosts(hosts)])
}

warn contains lib.finding(changes[0], "", message, _spread) if {
	changes := [change | some change in input.changes; change.new_secrets != []]
	names := sort({name | some change in changes; some name in change.new_secrets})
	names != []
	message := sprintf("a host gets a secret that it did not have: %s", [_few(names)])
}

_few(names) := concat(", ", names) if {
	count(names) <= 5
} else := sprintf("%s and %d more", [concat(", ", array.slice(names, 0, 5)), count(names) - 5])

_lost := {
	"why": "The run still ends green, and the host is no longer kept as it was.",
	"fix": "Make sure that it is meant, or keep the host in the group that the work is for.",
}

_spread := {
	"why": "Whoever controls that host can then read it.",
	"fix": "Make sure that the host needs it. The changes show which tasks hand it over.",
}
