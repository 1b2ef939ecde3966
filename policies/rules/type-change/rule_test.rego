package rules["type-change_test"]

import data.fixtures
import data.rules["type-change"] as rule

test_none if {
	run := fixtures.setting({})
	rule.warn == set() with input as run
}

test_truthy if {
	run := fixtures.setting({"type_changes": [fixtures.evidence("truthy-string", "is a string")]})
	want := {"x is a string"}
	fixtures.messages(rule.warn) == want with input as run
}

test_one_for_each_kind if {
	run := fixtures.setting({"type_changes": [
		fixtures.evidence("drops-keys", "a"),
		fixtures.evidence("drops-keys", "b"),
		fixtures.evidence("number-spelling", "c"),
	]})
	count(rule.warn) == 2 with input as run
}
