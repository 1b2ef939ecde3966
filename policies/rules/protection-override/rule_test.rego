package rules["protection-override_test"]

import data.fixtures
import data.rules["protection-override"] as rule

test_command if {
	run := fixtures.landing({}, {"sink": "protection", "effect": "switches-off", "via": "choice"})
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_box if {
	run := fixtures.landing({"source": "box"}, {"sink": "protection", "effect": "switches-off"})
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_vetted if {
	run := fixtures.landing({"source": "box", "vetted": true}, {"sink": "protection", "effect": "switches-off"})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}
