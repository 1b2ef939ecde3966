package rules["shell-injection_test"]

import data.fixtures
import data.rules["shell-injection"] as rule

test_adds_command if {
	run := fixtures.landing({}, {"sink": "shell", "effect": "adds-command"})
	want := {"x adds a command to a shell line for 1 host (task at site.yml:3)"}
	fixtures.messages(rule.deny) == want with input as run
}

test_names_program if {
	run := fixtures.landing({}, {"sink": "shell", "effect": "names-program"})
	count(rule.deny) == 1 with input as run
}

test_vetting_does_not_clear if {
	run := fixtures.landing({"vetted": true}, {"sink": "shell", "effect": "adds-command"})
	count(rule.deny) == 1 with input as run
}

test_trusted if {
	run := fixtures.landing({"trusted": true}, {"sink": "shell", "effect": "adds-command"})
	rule.deny == set() with input as run
}

test_left_to_argument_injection if {
	run := fixtures.landing({}, {"sink": "shell", "effect": "adds-glob"})
	rule.deny == set() with input as run
}

test_one_cause if {
	run := fixtures.run({
		"overrides": [fixtures.override({})],
		"flows": [
			fixtures.flow({"sink": "shell", "effect": "adds-comment"}),
			fixtures.flow({"sink": "shell", "effect": "breaks-quoting"}),
		],
	})
	count(rule.deny) == 1 with input as run
}
