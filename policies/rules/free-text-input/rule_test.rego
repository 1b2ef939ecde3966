package rules["free-text-input_test"]

import data.fixtures
import data.rules["free-text-input"] as rule

test_field if {
	run := {"audit": {"free_text": [{"name": "extra", "file": "Jenkinsfile", "line": 6, "path": []}]}}
	fixtures.messages(rule.deny) == {"the free-text field extra reaches ansible-playbook with no gate"} with input as run
}

test_fix_names_both_ways if {
	run := {"audit": {"free_text": [{"name": "branch", "file": "Jenkinsfile", "line": 6, "path": []}]}}
	some finding in rule.deny with input as run
	contains(finding.fix, "--field")
	contains(finding.fix, "--propose-env")
}

test_none if {
	rule.deny == set() with input as {"audit": {"free_text": []}}
}

test_pasted_behind_the_gate if {
	run := {"audit": {"free_text": [{"name": "branch", "file": "Jenkinsfile", "line": 6, "path": [], "gated": true}]}}
	some finding in rule.deny with input as run
	contains(finding.message, "counts as the owner's")
}
