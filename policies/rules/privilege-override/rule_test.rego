package rules["privilege-override_test"]

import data.fixtures
import data.rules["privilege-override"] as rule

_landing := {"rule": "privilege-override", "effects": ["sets-privilege", "plain"]}

test_the_box_is_denied if {
	count(rule.deny) == 1 with input as fixtures.arrival({"source": "box"}, _landing)
}

test_the_command_is_warned if {
	run := fixtures.arrival({}, _landing)
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_vetted if {
	rule.deny == set() with input as fixtures.arrival({"source": "box", "vetted": true}, _landing)
}
