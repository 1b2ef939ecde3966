package rules["ini-comment_test"]

import data.fixtures
import data.rules["ini-comment"] as rule

test_comment if {
	variable := {"name": "ansible_user", "owner": "web", "file": "hosts.ini", "line": 5}
	want := {"ansible_user of the group web takes the comment after it as part of its value"}
	fixtures.messages(rule.warn) == want with input as {"audit": {"comments": [variable]}}
}

test_none if {
	rule.warn == set() with input as {"audit": {"comments": []}}
}
