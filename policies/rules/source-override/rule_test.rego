package rules["source-override_test"]

import data.fixtures
import data.rules["source-override"] as rule

_landing := {"rule": "source-override", "effects": ["names-address", "plain"]}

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

test_the_keys_of_one_file_are_one_warning if {
	run := fixtures.run({
		"overrides": [fixtures.override({"name": name, "file": "prod.yml"}) | some name in ["a", "b"]],
		"landings": [fixtures.place(object.union(_landing, {"name": name})) | some name in ["a", "b"]],
	})
	{finding.file | some finding in rule.warn} == {"prod.yml"} with input as run
	count(rule.warn) == 1 with input as run
}
