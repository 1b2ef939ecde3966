package rules["fact-override_test"]

import data.fixtures
import data.rules["fact-override"] as rule

test_fact if {
	run := fixtures.setting({"name_class": "fact"})
	want := {"x replaces a fact on 2 hosts"}
	fixtures.messages(rule.deny) == want with input as run
}

test_vetting_does_not_clear if {
	run := fixtures.setting({"name_class": "fact", "vetted": true})
	count(rule.deny) == 1 with input as run
}

test_plain if {
	run := fixtures.setting({})
	rule.deny == set() with input as run
}

test_trusted if {
	run := fixtures.setting({"name_class": "fact", "trusted": true})
	rule.deny == set() with input as run
}

test_text_in_fact_path if {
	run := fixtures.landing({}, {"sink": "fact-setting", "effect": "changes"})
	count(rule.deny) == 1 with input as run
}

test_choice_of_fact_path if {
	run := fixtures.landing({}, {"sink": "fact-setting", "effect": "changes", "via": "choice"})
	rule.deny == set() with input as run
}

test_one_cause if {
	run := fixtures.landing({"name_class": "fact"}, {"sink": "fact-setting", "effect": "changes"})
	count(rule.deny) == 1 with input as run
}
