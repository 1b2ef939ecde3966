package rules["not-audited_test"]

import data.fixtures
import data.rules["not-audited"] as rule

test_rejected if {
	fixtures.messages(rule.deny) == {"Ansible would stop here: it is odd"} with input as _unread(true)
	rule.warn == set() with input as _unread(true)
}

test_out_of_sight if {
	fixtures.messages(rule.warn) == {"it is odd"} with input as _unread(false)
	rule.deny == set() with input as _unread(false)
}

_unread(rejected) := {"audit": {"unread": [{"detail": "it is odd", "rejected": rejected, "file": "a.yml", "line": 1}]}}
