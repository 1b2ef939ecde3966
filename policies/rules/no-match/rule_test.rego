package rules["no-match_test"]

import data.fixtures
import data.rules["no-match"] as rule

test_each_name_gets_the_nearest if {
	run := fixtures.run({"unmatched": [
		{"option": "--limit", "name": "wbe", "nearest": "web"},
		{"option": "--tags", "name": "x", "nearest": ""},
	]})
	{[finding.message, finding.fix] | some finding in rule.warn} == {
		["wbe in --limit matches no host or group", "Did you mean web?"],
		["x in --tags matches no task that the run loads", "Check its spelling, or leave it out."],
	} with input as run
}
