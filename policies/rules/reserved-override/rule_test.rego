package rules["reserved-override_test"]

import data.fixtures
import data.rules["reserved-override"] as rule

test_magic if {
	run := fixtures.setting({"name_class": "magic"})
	count(rule.deny) == 1 with input as run
}

test_vetting_does_not_clear if {
	run := fixtures.setting({"name_class": "magic", "vetted": true})
	count(rule.deny) == 1 with input as run
}

test_result_from_the_box if {
	run := fixtures.setting({"source": "box", "registered_at": [{"file": "site.yml", "line": 4, "note": ""}]})
	want := {"x replaces the result that a task registers at site.yml:4 (set in the box)"}
	fixtures.messages(rule.deny) == want with input as run
}

test_result_from_the_command if {
	run := fixtures.setting({"registered_at": [{"file": "site.yml", "line": 4, "note": ""}]})
	rule.deny == set() with input as run
}
