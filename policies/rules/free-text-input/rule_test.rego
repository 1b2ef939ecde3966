package rules["free-text-input_test"]

import data.fixtures
import data.rules["free-text-input"] as rule

test_field if {
	run := {"audit": {"free_text": [{"name": "extra", "file": "Jenkinsfile", "line": 6, "path": []}]}}
	fixtures.messages(rule.deny) == {"the free-text field extra reaches ansible-playbook with no gate"} with input as run
}

test_none if {
	rule.deny == set() with input as {"audit": {"free_text": []}}
}
