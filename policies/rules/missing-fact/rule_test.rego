package rules["missing-fact_test"]

import data.fixtures
import data.rules["missing-fact"] as rule

read(fields) := object.union(
	{
		"name": "ansible_local", "why": "gather_subset", "subset": "local", "expected": false, "decides": "",
		"file": "site.yml", "line": 9, "cause": {"file": "site.yml", "line": 2},
	},
	fields,
)

test_one_cause_is_one_finding_and_protective_work_leads if {
	reads := [read({"name": "ansible_env"}), read({"expected": true, "decides": "the role cis"})]
	want := concat("", [
		"ansible_local (with 1 more fact) is read, but gather_subset leaves it out",
		", so the condition on the role cis never sees it",
	])
	fixtures.messages(rule.warn) == {want} with input as {"ungathered": reads}
}

test_a_default_is_enough_where_nothing_is_gathered if {
	rule.warn == set() with input as {"ungathered": [read({"why": "not-gathered", "expected": true})]}
}

test_a_cache_may_have_it if {
	rule.warn == set() with input as {"ungathered": [read({"why": "cache"})]}
}

test_each_cause_has_a_fix if {
	every why in ["gather_subset", "filter", "smart", "tags", "limit", "other-host", "not-gathered", "not-injected"] {
		count(rule.warn) == 1 with input as {"ungathered": [read({"why": why})]}
	}
}
