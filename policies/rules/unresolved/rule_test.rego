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

test_one_finding_for_each_kind if {
	run := fixtures.run({"gaps": [
		{"kind": "encrypted", "detail": "a is shut", "file": "a", "line": 0},
		{"kind": "encrypted", "detail": "b is shut", "file": "b", "line": 0},
		{"kind": "template", "reason": "run-time-name", "detail": "no name", "file": "site.yml", "line": 2},
	]})
	want := {"a and 1 more file are encrypted, and no vault password is at hand"}
	fixtures.messages(rule.warn) == want with input as run
}

test_fix_names_the_installer if {
	gap := {"kind": "role", "detail": "no role", "file": "site.yml", "line": 2, "installer": "bin/roles.yml"}
	some finding in rule.warn with input as fixtures.run({"gaps": [gap]})
	contains(finding.fix, "-r bin/roles.yml")
}
