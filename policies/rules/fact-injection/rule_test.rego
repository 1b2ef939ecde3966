package rules["fact-injection_test"]

import data.fixtures
import data.rules["fact-injection"] as rule

test_one_finding_a_repo if {
	want := {"the role ufw hangs on a, which a host can replace while inject_facts_as_vars is on"}
	fixtures.messages(rule.warn) == want with input as {"audit": {"injectable": [_example("a"), _example("b")]}}
}

test_none if {
	rule.warn == set() with input as {"audit": {"injectable": []}}
}

_example(name) := {
	"name": name, "level": 4, "level_name": "group_vars/all", "file": "all.yml", "line": 1,
	"work": "the role ufw", "condition": {"file": "site.yml", "line": 4},
}
