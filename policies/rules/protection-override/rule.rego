# METADATA
# title: An override changes protective work
# description: It stops hardening, firewall, audit or patching work from running, or sets its arguments.
# custom:
#   severity: warn
#   commands: [check]
package rules["protection-override"]

import data.lib

deny contains _finding(flow) if {
	some flow in _landings
	lib.boxed[flow.name]
}

deny contains finding if some finding in lib.box_findings(_setting, _words, _advice)

deny contains finding if some finding in lib.box_findings(_dropping, _words, _dropping_advice)

deny contains _skipping(skipped, sprintf("the %s field", [skipped.option]), advice) if {
	some skipped in input.skipped
	skipped.source == "box"
	not skipped.option in _vetted_fields
	advice := {
		"fix": "Give other tags, or list those that you accept in .vargate.yml.",
		"remedy": {"kind": "vet-field", "option": skipped.option},
	}
}

warn contains _skipping(skipped, "--skip-tags", {"fix": "Make sure that this is meant, or skip other tags."}) if {
	some skipped in input.skipped
	skipped.source == "command"
}

warn contains _finding(flow) if {
	some flow in _landings
	not lib.boxed[flow.name]
}

warn contains finding if some finding in lib.owner_findings(_setting, _words, _advice)

warn contains finding if some finding in lib.owner_findings(_dropping, _words, _dropping_advice)

_vetted_fields := {field.name | some field in input.option_fields; field.vetted}

_skipping(skipped, who, advice) := lib.finding(skipped, "", message, object.union(advice, {"why": _silent})) if {
	skipped.unknown == ""
	message := sprintf("%s skips protective work on %s%s", [who, lib.hosts(skipped.hosts), lib.reach(skipped)])
} else := lib.finding(skipped, "", message, object.union(advice, {"why": _unseen})) if {
	message := sprintf("%s may skip protective work in what cannot be planned: %s", [who, skipped.subject])
}

_unseen := "The gate finds skipped work by planning the whole run, and never calls safe what it cannot read."

_silent := "The run still ends green, and nothing in the repo shows that the work was skipped."

_found := [landing | some landing in lib.objections("protection-override"); not _switching[landing.name]]

_setting := [landing | some landing in _found; not landing in _dropping]

_dropping := [landing | some landing in _found; landing.via == "choice"]

_dropping_advice := object.union(_advice, {"why": "The rest still runs, so nothing shows that a rule has gone."})

_switching := {flow.name | some flow in _landings}

_words := {
	"drops-part": "drops or rewrites a part of protective work",
	"not-compared": "may drop a part of protective work, in a run that is too large to compare",
	"": "changes a setting of protective work",
}

_advice := {
	"why": "One plain word there can open a port or allow a login, and the run still ends green.",
	"fix": "Set it in the inventory where it is reviewed, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
}

_landings := [flow | some flow in lib.landings("protection", ["switches-off"]); not lib.vetted[flow.name]]

_does(flow) := "switches protective work off" if {
	flow.unknown == ""
} else := "may switch protective work off"

_finding(flow) := lib.flow_finding(flow, sprintf("%s on %s", [_does(flow), lib.hosts(flow.hosts)]), {
	"why": _silent,
	"fix": "Drop it, set it in the inventory where it is reviewed, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
})
