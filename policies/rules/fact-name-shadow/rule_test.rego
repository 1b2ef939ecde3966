package rules["fact-name-shadow_test"]

import data.fixtures
import data.rules["fact-name-shadow"] as rule

test_above_the_facts if {
	want := {"ansible_fqdn in there has the name of a fact, and hides it"}
	fixtures.messages(rule.warn) == want with input as _at(12)
}

test_below_the_facts if {
	want := {"ansible_fqdn in there has the name of a fact, which replaces it once facts are gathered"}
	fixtures.messages(rule.warn) == want with input as _at(10)
}

_at(level) := {"audit": {"fact_names": [{
	"name": "ansible_fqdn", "level": level, "level_name": "there",
	"file": "a.yml", "line": 1,
}]}}
