# METADATA
# title: Severities, exceptions and waivers
# description: Applies the config's severity and exceptions, and then the run's waivers, to the findings of every rule.
# entrypoint: true
package settle

changes contains object.union({"index": i}, _waived(finding, _outcome(finding))) if {
	some i, finding in input.findings
	_mentioned[finding.rule]
	finding.rule != "approval-mismatch"
}

_mentioned := object.keys(input.severity) | {each.rule | some each in array.concat(input.exceptions, input.waivers)}

_waived(finding, outcome) := outcome if {
	outcome.severity == "warn"
} else := {"severity": "warn", "waiver": _waivers(finding)[0].reason} if {
	finding.rule in input.waivable
} else := object.union(outcome, {"unwaivable": true}) if {
	_waivers(finding) != []
} else := outcome

_waivers(finding) := [waiver |
	some waiver in input.waivers
	waiver.rule == finding.rule
	waiver.variable in {"", finding.variable}
]

# A finding may stand for places in several files, and is excepted only where all of them are.
_outcome(finding) := {"severity": "warn", "exception": concat("; ", reasons)} if {
	current := [exception | some exception in _touching(finding); not _expired(exception)]
	_uncovered(finding, current) == []
	reasons := {exception.reason | some exception in current}
} else := {"severity": _severity(finding), "expired": date} if {
	date := max({exception.expires | some exception in _touching(finding); _expired(exception)})
} else := {"severity": _severity(finding), "uncovered": _uncovered(finding, exceptions)} if {
	exceptions := _touching(finding)
	exceptions != []
} else := {"severity": _severity(finding)}

_severity(finding) := object.get(input.severity, finding.rule, finding.severity)

_touching(finding) := [exception |
	some exception in input.exceptions
	exception.rule == finding.rule
	exception.variable in {"", finding.variable}
	_uncovered(finding, [exception]) != finding.files
]

_uncovered(finding, exceptions) := [file | some file in finding.files; not _covered(file, exceptions)]

_covered(file, exceptions) if {
	some exception in exceptions
	file in exception.files
}

_expired(exception) if {
	exception.expires != ""
	exception.expires <= input.today
}
