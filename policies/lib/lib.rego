# METADATA
# title: The library of the built-in rules
# description: Picks the overrides and flows that are to be judged, and builds findings.
package lib

# The overrides that rules judge. A trusted file is reviewed, and an outranked value never reaches Ansible.
overrides := [override |
	some override in input.overrides
	not override.trusted
	_counts(override)
]

_counts(override) if not override.outranked

_counts(override) if override.source == "box"

# A flow knows only a name, which several overrides may share. These sets speak for all of them.
boxed := {override.name | some override in overrides; override.source == "box"}

trusted := _names - {override.name | some override in overrides}

vetted := _names - {override.name | some override in overrides; not override.vetted}

_names := {override.name | some override in input.overrides}

# One flow for each override that has any of the effects on the sink, so that one cause is one finding.
landings(sink, effects) := first_by_name(flows(sink, effects))

# The flows of overrides, in the order of effects.
flows(sink, effects) := [flow |
	candidates := [each | some each in input.flows; each.sink == sink]
	some effect in effects
	some flow in candidates
	flow.effect == effect
	flow.from == "override"
	not trusted[flow.name]
	not _repo_choice(flow)
]

# The first flow of each name, with the files of them all. In union_n the later wins, and objects merge.
first_by_name(list) := [object.union(list[merged.index], {"files": object.keys(merged.files)}) |
	summaries := [{flow.name: {"index": i, "files": {file: true | some file in flow.files}}} | some i, flow in list]
	some merged in object.union_n(array.reverse(summaries))
]

_repo_choice(flow) if {
	flow.via == "choice"
	flow.effect == "changes"
}

# The landings that a rule objects to: the first of each override that is not vetted, with the files of them all.
objections(rule) := first_by_name([landing |
	some landing in input.landings
	landing.rule == rule
	not trusted[landing.name]
	not vetted[landing.name]
])

# What a value must not do to a shell's command, gravest first.
shell_effects := [
	"adds-command", "adds-expansion", "adds-redirection",
	"breaks-quoting", "adds-comment", "names-program",
]

# Advice has why and fix, and may have a remedy: what .vargate.yml could rightly do about the finding.
finding(place, variable, message, advice) := object.union(advice, {
	"variable": variable,
	"message": message,
	"file": place.file,
	"line": place.line,
	"path": object.get(place, "path", []),
	"files": object.get(place, "files", []),
})

override_finding(override, words, advice) := finding(
	override,
	override.name,
	concat("", [override.name, " ", words, origin(override)]),
	advice,
)

flow_finding(flow, words, advice) := finding(
	flow,
	flow.name,
	concat("", [flow.name, " ", words, reach(flow)]),
	advice,
)

# words says what each effect of the rule does.
landing_finding(landing, words, advice) := finding(landing, landing.name, message, advice) if {
	said := [text | some effect in array.concat(landing.effects, [""]); text := object.get(words, effect, ""); text != ""]
	done := array.concat(said, ["lands at a guarded place"])[0]
	place := object.union(landing, {"places": count(landing.places)})
	message := sprintf("%s %s%s, for %s%s", [landing.name, done, _onward(landing), hosts(landing.hosts), reach(place)])
}

_onward(landing) := sprintf(" once a script hands it to %s", [landing.handed_to]) if {
	landing.handed_to != ""
} else := ""

box_findings(found, words, advice) := {landing_finding(each, words, advice) | some each in found; boxed[each.name]}

# The same for what the command itself sets. The keys of one @file are one finding.
owner_findings(found, words, advice) := {_owner_finding(source, group, words, advice) |
	some source, names in _names_by_source

	# The owner knows what the variables hold which the gate cannot read.
	group := [each | some each in found; each.name in names; each.meaning != "unread-variables"]
	group != []
}

_names_by_source[_file_or_name(override)] contains override.name if {
	some override in overrides
	not boxed[override.name]

	# No value can be listed for a secret, so a warning would leave its reader nothing to do.
	override.value != "<hidden>"
}

_file_or_name(override) := override.name if {
	override.file == ""
} else := concat("", ["@", override.file])

_owner_finding(source, group, words, advice) := landing_finding(group[0], words, advice) if {
	count(group) == 1
} else := finding({"file": file, "line": 0, "path": first.path}, "", message, trust) if {
	first := landing_finding(group[0], words, advice)
	file := substring(source, 1, -1)
	message := sprintf("%s; the same goes for %s of %s", [first.message, counted(count(group) - 1, "more key"), file])
	trust := object.union(advice, {"fix": "Have the file reviewed, and list it as trusted.", "remedy": {"kind": "trust"}})
}

origin(override) := " (set if the box's raw text is handed to -e)" if {
	override.second_reading
} else := sprintf(" (set%s)", [at(override)]) if {
	override.file != ""
} else := " (set in a field)" if {
	override.field
} else := " (set in the box)" if {
	override.source == "box"
} else := ""

reach(flow) := sprintf(" (%s%s and %s)", [flow.subject, at(flow), counted(flow.places - 1, "more place")]) if {
	flow.places > 1
} else := sprintf(" (%s%s)", [flow.subject, at(flow)])

at(place) := "" if {
	place.file == ""
} else := sprintf(" at %s:%d", [place.file, place.line]) if {
	place.line > 0
} else := sprintf(" in %s", [place.file])

hosts(number) := "its hosts" if {
	number == 0
} else := counted(number, "host")

counted(number, noun) := sprintf("1 %s", [noun]) if {
	number == 1
} else := sprintf("%d %ss", [number, noun])
