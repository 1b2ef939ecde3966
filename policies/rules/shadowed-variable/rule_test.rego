package rules["shadowed-variable_test"]

import data.fixtures
import data.rules["shadowed-variable"] as rule

test_beaten if {
	want := {"env of web1 reaches no task: it is always beaten, as by play vars at site.yml:3"}
	fixtures.messages(rule.warn) == want with input as _beaten("web1", 0)
}

test_many_hosts if {
	want := {"env of web1 and 2 other hosts reaches no task: it is always beaten, as by play vars at site.yml:3"}
	fixtures.messages(rule.warn) == want with input as _beaten("web1", 2)
}

test_no_owner if {
	want := {"env reaches no task: it is always beaten, as by play vars at site.yml:3"}
	fixtures.messages(rule.warn) == want with input as _beaten("", 0)
}

test_twice if {
	key := {"name": "env", "file": "all.yml", "line": 9, "first": {"file": "all.yml", "line": 2}}
	want := {"env is written twice, so its value at line 2 is dropped"}
	fixtures.messages(rule.warn) == want with input as {"audit": {"duplicates": [key]}}
}

_beaten(owner, others) := {"audit": {"shadowed": [{
	"name": "env", "owner": owner, "others": others, "level": 10, "level_name": "host_vars", "file": "web1.yml", "line": 1,
	"by": {"level": 12, "level_name": "play vars", "file": "site.yml", "line": 3},
}]}}
