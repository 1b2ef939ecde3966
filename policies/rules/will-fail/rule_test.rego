package rules["will-fail_test"]

import data.fixtures
import data.rules["will-fail"] as rule

test_each_kind_has_a_fix if {
	every kind in ["undefined", "invalid", "assert", "fail", "argument"] {
		failure := {"kind": kind, "subject": "a task", "detail": "why", "variable": "", "file": "site.yml", "line": 3}
		run := fixtures.run({"failures": [failure]})
		fixtures.messages(rule.warn) == {"the run will stop at a task: why"} with input as run
	}
}
