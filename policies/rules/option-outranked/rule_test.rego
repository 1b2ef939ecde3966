package rules["option-outranked_test"]

import data.fixtures
import data.rules["option-outranked"] as rule

test_it_names_the_variable if {
	outranked := {"option": "--user", "variable": "ansible_user", "hosts": 2, "file": "", "line": 0}
	run := fixtures.run({"outranked": [outranked]})
	fixtures.messages(rule.warn) == {"--user has no effect on 2 hosts, where ansible_user beats it"} with input as run
}
