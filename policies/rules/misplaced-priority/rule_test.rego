package rules["misplaced-priority_test"]

import data.fixtures
import data.rules["misplaced-priority"] as rule

test_in_group_vars if {
	variable := {"name": "ansible_group_priority", "level_name": "group_vars", "file": "group_vars/web.yml", "line": 1}
	want := {"ansible_group_priority orders no group from group_vars"}
	fixtures.messages(rule.warn) == want with input as {"audit": {"priorities": [variable]}}
}

test_none if {
	rule.warn == set() with input as {"audit": {"priorities": []}}
}
