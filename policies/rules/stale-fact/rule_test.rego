package rules["stale-fact_test"]

import data.fixtures
import data.rules["stale-fact"] as rule

read(fields) := object.union(
	{"name": "ansible_date_time", "why": "cache", "subset": "date_time", "goes_stale": true, "file": "a.yml", "line": 9},
	fields,
)

test_all_reads_are_one_finding if {
	want := {"ansible_date_time, ansible_loadavg may come from the fact cache of an earlier run"}
	fixtures.messages(rule.warn) == want with input as {"ungathered": [read({}), read({"name": "ansible_loadavg"})]}
}

test_a_lasting_fact_is_what_a_cache_is_for if {
	rule.warn == set() with input as {"ungathered": [read({"goes_stale": false})]}
}
