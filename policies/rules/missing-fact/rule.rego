# METADATA
# title: A fact is read and not gathered
# description: A task reads a fact that this run does not gather for that host.
# custom:
#   severity: warn
#   commands: [check, audit]
package rules["missing-fact"]

import data.lib

warn contains lib.finding(object.union(reads[0], {"path": path}), reads[0].name, message, advice) if {
	count(input.ungathered) > 0
	some cause in {_cause(read) | some read in _missing}
	all_reads := [read | some read in _missing; _cause(read) == cause]
	reads := array.concat([read | some read in all_reads; read.decides != ""], all_reads)
	message := concat("", [_names(reads), " is read, but ", _whys[reads[0].why], _decides(reads[0])])
	path := [object.union(reads[0].cause, {"note": _whys[reads[0].why]}) | reads[0].why in _narrowed]
	advice := {
		"why": "A fact that is not gathered is undefined. The task fails, or takes its default without a word.",
		"fix": _fix(reads[0]),
	}
}

# Where nothing is gathered, a default or a test shows that the repo expects it.
# A narrow gathering is easier to overlook.
_missing := [read |
	some read in input.ungathered
	read.why != "cache"
	true in {read.expected == false, read.why in _narrowed, read.decides != ""}
]

_narrowed := {"gather_subset", "filter", "smart", "tags"}

_cause(read) := [read.why, read.cause] if {
	read.why in _narrowed
} else := [read.why]

_names(reads) := reads[0].name if {
	count({read.name | some read in reads}) == 1
} else := sprintf("%s (with %s)", [reads[0].name, others]) if {
	others := lib.counted(count({read.name | some read in reads}) - 1, "more fact")
}

_decides(read) := "" if {
	read.decides == ""
} else := sprintf(", so the condition on %s never sees it", [read.decides])

_whys := {
	"gather_subset": "gather_subset leaves it out",
	"filter": "a filter leaves it out",
	"smart": "smart gathering keeps the gather_subset of an earlier play",
	"tags": "the tags of this run skip its gathering",
	"limit": "--limit leaves its host out of the run",
	"other-host": "no play has gathered the facts of its host",
	"not-gathered": "nothing has gathered facts by then",
	"not-injected": "inject_facts_as_vars is off",
}

_fix(read) := sprintf("Add %s to gather_subset.", [read.subset]) if {
	read.why == "gather_subset"
} else := sprintf("Add %s to the first gather_subset, or run setup in this play.", [read.subset]) if {
	read.why == "smart"
} else := sprintf("Read it as ansible_facts.%s.", [trim_prefix(read.name, "ansible_")]) if {
	read.why == "not-injected"
} else := {
	"filter": "Add it to the filter.",
	"tags": "Gather facts in a task or a play that has the tag always.",
	"limit": "Gather that host's facts with setup, delegate_to and delegate_facts, or add it to the limit.",
	"other-host": "Gather that host's facts in an earlier play, or with setup, delegate_to and delegate_facts.",
	"not-gathered": "Set gather_facts: true, or run setup before this task.",
}[read.why]
