package rules["plaintext-secret_test"]

import data.fixtures
import data.rules["plaintext-secret"] as rule

test_secret if {
	run := fixtures.setting({"secrets": [fixtures.evidence("name", "is named as a secret")]})
	want := {"x is named as a secret, and is not encrypted"}
	fixtures.messages(rule.deny) == want with input as run
}

test_no_secret if {
	run := fixtures.setting({})
	rule.deny == set() with input as run
}

test_trusted if {
	run := fixtures.setting({
		"secrets": [fixtures.evidence("name", "is named as a secret")],
		"trusted": true,
		"file": "v.yml",
		"line": 2,
	})
	want := {"x is named as a secret, and is not encrypted (set at v.yml:2)"}
	fixtures.messages(rule.deny) == want with input as run
}

test_outranked if {
	run := fixtures.setting({"secrets": [fixtures.evidence("name", "is named as a secret")], "outranked": true})
	count(rule.deny) == 1 with input as run
}

test_vetted if {
	run := fixtures.setting({"secrets": [fixtures.evidence("name", "is named as a secret")], "vetted": true})
	count(rule.deny) == 1 with input as run
}

test_one_cause if {
	run := fixtures.setting({"secrets": [fixtures.evidence("name", "a"), fixtures.evidence("shape", "b")]})
	count(rule.deny) == 1 with input as run
}

test_committed if {
	secret := {"name": "users", "key": "users[].password", "detail": "is named as a secret", "file": "a.yml", "line": 3}
	run := fixtures.run({"command": "audit", "audit": {"secrets": [secret]}})
	fixtures.messages(rule.deny) == {"users[].password is named as a secret, and is committed in clear"} with input as run
}
