package rules["unreadable-override_test"]

import data.fixtures
import data.rules["unreadable-override"] as rule

test_closed_file if {
	run := fixtures.run({"files": [{"name": "f.yml", "source": "box", "reason": "age", "trusted": false}]})
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_trusted_file if {
	run := fixtures.run({"files": [{"name": "f.yml", "source": "box", "reason": "vault", "trusted": true}]})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

test_left_to_path_escape if {
	run := fixtures.run({"files": [{"name": "f.yml", "source": "box", "reason": "outside-repo", "trusted": false}]})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

test_sealed_value if {
	run := fixtures.setting({"sealed": true, "protection": "vault"})
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_dry_secret_env if {
	run := fixtures.setting({"sealed": true, "source": "secret-env"})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}

test_replay if {
	run := fixtures.setting({"source": "box", "sealed": true, "encrypted_under_plain_name": true})
	count(rule.deny) == 1 with input as run
	rule.warn == set() with input as run
}

test_plain_name_from_the_command if {
	run := fixtures.setting({"encrypted_under_plain_name": true})
	rule.deny == set() with input as run
	rule.warn == set() with input as run
}
