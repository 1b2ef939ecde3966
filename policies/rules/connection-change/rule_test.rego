package rules["connection-change_test"]

import data.fixtures
import data.rules["connection-change"] as rule

_variable(class) := {"name": "x", "name_class": class, "hosts": 2, "file": "group_vars/all.yml", "line": 1}

test_a_connection_variable if {
	run := fixtures.run({"diff": {"variables": [_variable("connection"), _variable("plain")]}})
	fixtures.messages(rule.warn) == {"x changes how Ansible reaches 2 hosts"} with input as run
}

test_a_keyword_is_one_finding if {
	changes := [fixtures.change({"parameters": ["remote_user"], "line": line}) | some line in [1, 2]]
	run := fixtures.run({"changes": changes})
	count(rule.warn) == 1 with input as run
}
