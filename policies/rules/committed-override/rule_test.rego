package rules["committed-override_test"]

import data.fixtures
import data.rules["committed-override"] as rule

test_constant if {
	beats := {"level_name": "group_vars/all", "file": "all.yml", "line": 1}
	run := {"audit": {"constants": [{"name": "env", "file": "deploy.sh", "line": 2, "beats": beats}]}}
	fixtures.messages(rule.warn) == {"env is a constant -e, and beats group_vars/all at all.yml:1"} with input as run
}

test_none if {
	rule.warn == set() with input as {"audit": {"constants": []}}
}
