package rules["pipeline-override_test"]

import data.fixtures
import data.rules["pipeline-override"] as rule

test_pinned if {
	run := fixtures.setting({"source": "box", "also_in_command": true})
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_vetting_does_not_clear if {
	run := fixtures.setting({"source": "box", "also_in_command": true, "vetted": true})
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_other_key if {
	run := fixtures.setting({"source": "box"})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

test_trusted_file if {
	run := fixtures.setting({"source": "box", "also_in_command": true, "trusted": true})
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}
