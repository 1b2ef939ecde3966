package rules["fact-reaches-controller_test"]

import data.fixtures
import data.rules["fact-reaches-controller"] as rule

test_result if {
	run := fixtures.run({"flows": [fixtures.flow({"sink": "controller-shell", "effect": "unquoted", "from": "result"})]})
	count(rule.deny) == 1 with input as run
}

test_shell_of_the_host if {
	run := fixtures.run({"flows": [fixtures.flow({"sink": "shell", "effect": "adds-command", "from": "fact"})]})
	rule.deny == set() with input as run
}

test_path_from_a_fact if {
	run := fixtures.run({"flows": [fixtures.flow({"sink": "controller-path", "effect": "escapes", "from": "fact"})]})
	count(rule.deny) == 1 with input as run
}

test_path_from_an_override if {
	run := fixtures.run({"flows": [fixtures.flow({"sink": "controller-path", "effect": "escapes", "from": "override"})]})
	rule.deny == set() with input as run
}
