package rules["protection-change_test"]

import data.fixtures
import data.rules["protection-change"] as rule

test_one_role_is_one_finding if {
	lost := {"kind": "stops", "protective": "the role firewall", "unprotected": 2}
	run := fixtures.run({"changes": [fixtures.change(lost), fixtures.change(lost), fixtures.change({})]})
	fixtures.messages(rule.warn) == {"the role firewall stops or is weakened for 2 hosts"} with input as run
}

test_a_secret_on_a_new_host if {
	run := fixtures.run({"changes": [fixtures.change({"new_secrets": ["db_password"]})]})
	fixtures.messages(rule.warn) == {"a host gets a secret that it did not have: db_password"} with input as run
}

test_protective_work_that_only_differs if {
	rule.warn == set() with input as fixtures.run({"changes": [fixtures.change({"protective": "the role firewall"})]})
}
