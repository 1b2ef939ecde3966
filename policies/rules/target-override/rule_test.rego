package rules["target-override_test"]

import data.fixtures
import data.rules["target-override"] as rule

test_adds_control_node if {
	run := fixtures.landing({}, {"sink": "target", "effect": "adds-control-node"})
	count(rule.deny) == 1 with input as run
}

test_adds_unknown_host if {
	run := fixtures.landing({}, {"sink": "target", "effect": "adds-unknown-host"})
	count(rule.deny) == 1 with input as run
}

test_widens if {
	run := fixtures.landing({}, {"sink": "target", "effect": "widens"})
	count(rule.deny) == 1 with input as run
}

test_names_inventory if {
	run := fixtures.landing({}, {"sink": "target", "effect": "names-inventory"})
	rule.deny == set() with input as run
}

test_vetted if {
	run := fixtures.landing({"vetted": true}, {"sink": "target", "effect": "widens"})
	rule.deny == set() with input as run
}
