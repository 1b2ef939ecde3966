package rules["not-allowed_test"]

import data.fixtures
import data.rules["not-allowed"] as rule

test_no_list if {
	run := fixtures.setting({})
	rule.deny == set() with input as run
}

test_listed if {
	run := fixtures.run({"allow": {"present": true}, "overrides": [fixtures.override({"listed": true})]})
	rule.deny == set() with input as run
}

test_not_listed if {
	run := fixtures.run({"allow": {"present": true}, "overrides": [fixtures.override({"nearest": "y"})]})
	want := {"x is not on the allow list; did you mean y?"}
	fixtures.messages(rule.deny) == want with input as run
}

test_trusted if {
	run := fixtures.run({"allow": {"present": true}, "overrides": [fixtures.override({"trusted": true})]})
	rule.deny == set() with input as run
}

test_second_reading if {
	run := fixtures.run({"allow": {"present": true}, "overrides": [fixtures.override({"second_reading": true})]})
	count(rule.deny) == 1 with input as run
}

test_stray_words if {
	run := fixtures.run({
		"allow": {"present": true},
		"overrides": [fixtures.override({"stray": true, "read": false})],
	})
	rule.deny == set() with input as run
}
