package rules["argument-injection_test"]

import data.fixtures
import data.rules["argument-injection"] as rule

test_command if {
	run := fixtures.landing({}, {"sink": "shell", "effect": "splits-word"})
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_box if {
	run := fixtures.landing({"source": "box"}, {"sink": "shell", "effect": "adds-option"})
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_vetted if {
	run := fixtures.landing({"source": "box", "vetted": true}, {"sink": "shell", "effect": "adds-glob"})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

test_left_to_shell_injection if {
	run := fixtures.run({
		"overrides": [fixtures.override({})],
		"flows": [
			fixtures.flow({"sink": "shell", "effect": "adds-glob"}),
			fixtures.flow({"sink": "shell", "effect": "adds-command"}),
		],
	})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}
