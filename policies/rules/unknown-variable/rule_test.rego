package rules["unknown-variable_test"]

import data.fixtures
import data.rules["unknown-variable"] as rule

test_read if {
	run := fixtures.setting({})
	rule.warn == set() with input as run
}

test_unread if {
	run := fixtures.setting({"read": false, "nearest": "y"})
	want := {"x is not read by anything in this run; did you mean y?"}
	fixtures.messages(rule.warn) == want with input as run
}

test_stray_words if {
	run := fixtures.setting({"read": false, "stray": true})
	count(rule.warn) == 1 with input as run
}

test_stray_secret if {
	run := fixtures.setting({
		"read": false,
		"stray": true,
		"secrets": [fixtures.evidence("name", "is named as a secret")],
	})
	rule.warn == set() with input as run
}

test_left_to_connection_override if {
	run := fixtures.setting({"read": false, "name_class": "ansible"})
	rule.warn == set() with input as run
}

test_plugin_in_use if {
	run := fixtures.setting({"read": false, "name_class": "plugin", "plugin_in_use": true})
	rule.warn == set() with input as run
}

test_left_to_not_allowed if {
	run := fixtures.run({"allow": {"present": true}, "overrides": [fixtures.override({"read": false})]})
	rule.warn == set() with input as run
}

test_left_to_reserved_override if {
	run := fixtures.setting({
		"read": false,
		"source": "box",
		"registered_at": [{"file": "site.yml", "line": 4, "note": ""}],
	})
	rule.warn == set() with input as run
}

test_second_reading if {
	run := fixtures.setting({"read": false, "second_reading": true})
	rule.warn == set() with input as run
}

test_trusted if {
	run := fixtures.setting({"read": false, "trusted": true})
	rule.warn == set() with input as run
}

test_unseen_tasks if {
	run := fixtures.run({
		"overrides": [fixtures.override({"read": false})],
		"gaps": [{"kind": "role", "detail": "no role", "file": "site.yml", "line": 2, "hides_tasks": true}],
	})
	rule.warn == set() with input as run
}
