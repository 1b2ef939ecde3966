# METADATA
# title: Severities and exceptions
# description: Applies the severity and exceptions of .vargate.yml to the findings of every rule.
# entrypoint: true
package settle

changes contains object.union({"index": i}, _outcome(finding)) if {
	some i, finding in input.findings
	_mentioned[finding.rule]
	finding.rule != "approval-mismatch"
}

_mentioned := object.keys(input.severity) | {exception.rule | some exception in input.exceptions}

_outcome(finding) := {"severity": "warn", "exception": reason} if {
	reason := min({exception.reason | some exception in _covering(finding); not _expired(exception)})
} else := {"severity": _severity(finding), "expired": date} if {
	date := max({exception.expires | some exception in _covering(finding)})
} else := {"severity": _severity(finding)}

_severity(finding) := object.get(input.severity, finding.rule, finding.severity)

_covering(finding) := [exception |
	some exception in input.exceptions
	exception.rule == finding.rule
	exception.variable in {"", finding.variable}
	_covers_file(exception.file_pattern, finding.file)
]

_covers_file("", _)

_covers_file(pattern, file) if {
	file != ""
	not startswith(file, "../")
	not startswith(file, "/")
	regex.match(pattern, concat("", ["/", file]))
}

_expired(exception) if {
	exception.expires != ""
	exception.expires <= input.today
}
