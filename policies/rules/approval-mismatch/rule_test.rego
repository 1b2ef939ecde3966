package rules["approval-mismatch_test"]

import data.fixtures
import data.rules["approval-mismatch"] as rule

test_nothing_expected if {
	run := fixtures.run({})
	rule.deny == set() with input as run
}

test_same if {
	run := fixtures.run({"approval": {"expected": "now"}})
	rule.deny == set() with input as run
}

test_changed if {
	run := fixtures.run({"approval": {"expected": "then", "changed": ["repo", "policy"]}})
	want := {"this is not the run that was approved: the repo and the policy changed"}
	fixtures.messages(rule.deny) == want with input as run
}

test_no_part_named if {
	run := fixtures.run({"approval": {"expected": "then"}})
	count(rule.deny) == 1 with input as run
}
