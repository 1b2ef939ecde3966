package rules["group-conflict_test"]

import data.fixtures
import data.rules["group-conflict"] as rule

test_by_name if {
	want := {"port of the group web beats that of east on 2 hosts, only because its name sorts later"}
	fixtures.messages(rule.warn) == want with input as _settled("name")
}

test_by_source if {
	want := {"port in b.yml beats that in a.yml on 2 hosts, only because its inventory source is read later"}
	fixtures.messages(rule.warn) == want with input as _settled("source")
}

test_path_ends_at_the_winner if {
	some finding in rule.warn with input as _settled("name")
	[step.file | some step in finding.path] == ["a.yml", "b.yml"]
}

_settled(by) := {"audit": {"conflicts": [{
	"name": "port", "owner": "web", "file": "b.yml", "line": 1, "by": by, "hosts": 2,
	"losers": [{"name": "port", "owner": "east", "file": "a.yml", "line": 1}],
}]}}
