package rules.unresolved_test

import data.fixtures
import data.rules.unresolved as rule

test_nothing_missing if {
	run := fixtures.setting({"shell_syntax": true})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

test_plain_value if {
	run := fixtures.run({
		"gaps": [{"kind": "role", "detail": "no role", "file": "site.yml", "line": 2, "hides_tasks": true}],
		"overrides": [fixtures.override({})],
	})
	rule.deny == set() with input as run
	want := {"no role"}
	fixtures.messages(rule.warn) == want with input as run
}

test_shell_syntax if {
	run := fixtures.run({
		"gaps": [{"kind": "role", "detail": "no role", "file": "site.yml", "line": 2, "hides_tasks": true}],
		"overrides": [fixtures.override({"shell_syntax": true})],
	})
	count(rule.deny) == 1 with input as run
	count(rule.warn) == 1 with input as run
}

test_no_task_hidden if {
	run := fixtures.run({
		"gaps": [{"kind": "role", "detail": "no role", "file": "site.yml", "line": 2, "hides_tasks": false}],
		"overrides": [fixtures.override({"shell_syntax": true})],
	})
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_vetted if {
	run := fixtures.run({
		"gaps": [{"kind": "role", "detail": "no role", "file": "site.yml", "line": 2, "hides_tasks": true}],
		"overrides": [fixtures.override({"shell_syntax": true, "vetted": true})],
	})
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}
