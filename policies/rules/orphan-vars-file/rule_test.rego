package rules["orphan-vars-file_test"]

import data.fixtures
import data.rules["orphan-vars-file"] as rule

test_misspelt if {
	want := {"group_vars/wbe matches no group; did you mean web?"}
	fixtures.messages(rule.warn) == want with input as _orphan({"nearest": "web"})
}

test_host if {
	want := {"host_vars/wbe matches no host"}
	fixtures.messages(rule.warn) == want with input as _orphan({"kind": "host"})
}

test_hidden if {
	want := {"wbe.yml is never read, since the group wbe has another entry"}
	fixtures.messages(rule.warn) == want with input as _orphan({"hidden": true})
}

_orphan(fields) := {"audit": {"orphans": [object.union(
	{"name": "wbe", "kind": "group", "nearest": "", "hidden": false, "file": "wbe.yml", "line": 1},
	fields,
)]}}
