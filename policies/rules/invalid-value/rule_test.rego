package rules["invalid-value_test"]

import data.fixtures
import data.rules["invalid-value"] as rule

test_fits if {
	run := fixtures.setting({"listed": true})
	rule.deny == set() with input as run
}

test_misfit if {
	run := fixtures.setting({"misfit": "is not a number"})
	want := {"x is not a number"}
	fixtures.messages(rule.deny) == want with input as run
}

test_outranked if {
	run := fixtures.setting({"misfit": "is not a number", "outranked": true})
	rule.deny == set() with input as run
}

test_missing if {
	run := fixtures.run({"allow": {"missing": ["ticket"]}})
	want := {"ticket is required, but not set"}
	fixtures.messages(rule.deny) == want with input as run
}
