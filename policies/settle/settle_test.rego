package settle_test

import data.settle

test_severity if {
	_outcome({"severity": {"r": "warn"}}) == {"index": 0, "severity": "warn"}
}

test_exception if {
	_excepted({"variable": "x", "expires": "2030-06-16"}).exception == "why"
}

test_exception_beats_severity if {
	_outcome({"severity": {"r": "deny"}, "exceptions": [_exception]}).severity == "warn"
}

test_exception_stops_on_its_date if {
	_excepted({"expires": "2030-06-15"}) == {"index": 0, "severity": "deny", "expired": "2030-06-15"}
}

test_exception_is_narrow if {
	_excepted({"variable": "y"}).severity == "deny"
	_excepted({"files": []}).severity == "deny"
}

test_exception_must_cover_every_file if {
	_excepted({"files": ["roles/a.yml"]}) == {"index": 0, "severity": "deny", "uncovered": ["roles/b.yml"]}
}

test_approval_mismatch_is_fixed if {
	settle.changes == set() with input as {
		"severity": {"approval-mismatch": "warn"},
		"exceptions": [object.union(_exception, {"rule": "approval-mismatch"})],
		"waivers": [{"rule": "approval-mismatch", "variable": "", "reason": "why"}],
		"waivable": ["approval-mismatch"],
		"findings": [object.union(_finding, {"rule": "approval-mismatch"})],
	}
}

test_waiver if {
	waiver := {"rule": "r", "variable": "x", "reason": "an outage"}
	_outcome({"waivers": [waiver], "waivable": ["r"]}) == {"index": 0, "severity": "warn", "waiver": "an outage"}
	_outcome({"waivers": [waiver]}) == {"index": 0, "severity": "deny", "unwaivable": true}
	_outcome({"waivers": [object.union(waiver, {"variable": "y"})], "waivable": ["r"]}) == {"index": 0, "severity": "deny"}
}

_finding := {"rule": "r", "severity": "deny", "variable": "x", "files": ["roles/a.yml", "roles/b.yml"]}

_exception := {"rule": "r", "variable": "", "files": _finding.files, "reason": "why", "expires": ""}

_excepted(fields) := _outcome({"exceptions": [object.union(_exception, fields)]})

_outcome(fields) := change if {
	empty := {"today": "2030-06-15", "severity": {}, "exceptions": [], "waivers": [], "waivable": []}
	run := object.union_n([empty, {"findings": [_finding]}, fields])

	# regal ignore:with-outside-test-context
	some change in settle.changes with input as run
}
