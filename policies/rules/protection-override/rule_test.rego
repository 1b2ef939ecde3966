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

_landing := {"rule": "protection-override", "effects": ["one-value", "plain"]}

test_the_box_is_denied if {
	count(rule.deny) == 1 with input as fixtures.arrival({"source": "box"}, _landing)
}

test_the_command_is_warned if {
	run := fixtures.arrival({}, _landing)
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_a_vetted_setting if {
	rule.deny == set() with input as fixtures.arrival({"source": "box", "vetted": true}, _landing)
}
