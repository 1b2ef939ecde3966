package rules["ignored-config_test"]

import data.fixtures
import data.rules["ignored-config"] as rule

test_only_an_ignored_file if {
	ignored := fixtures.run({"run": {"ignored_config": "ansible.cfg"}})
	count(rule.warn) == 1 with input as ignored

	read := fixtures.run({"run": {"ignored_config": ""}})
	rule.warn == set() with input as read
}
