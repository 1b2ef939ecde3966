package rules["path-escape_test"]

import data.fixtures
import data.rules["path-escape"] as rule

test_escapes if {
	run := fixtures.landing({}, {"sink": "controller-path", "effect": "escapes"})
	count(rule.deny) == 1 with input as run
}

test_vetted if {
	run := fixtures.landing({"vetted": true}, {"sink": "controller-path", "effect": "escapes"})
	rule.deny == set() with input as run
}

test_file_of_the_box if {
	run := fixtures.run({"files": [{"name": "f.yml", "source": "box", "reason": "outside-repo", "trusted": false}]})
	want := {"the box names @f.yml, which is outside the repo"}
	fixtures.messages(rule.deny) == want with input as run
}

test_encrypted_file if {
	run := fixtures.run({"files": [{"name": "f.yml", "source": "box", "reason": "vault", "trusted": false}]})
	rule.deny == set() with input as run
}

_landing := {"rule": "path-escape", "effects": ["whole-path", "plain"]}

test_the_box_is_denied if {
	count(rule.deny) == 1 with input as fixtures.arrival({"source": "box"}, _landing)
}

test_the_command_is_warned if {
	run := fixtures.arrival({}, _landing)
	rule.deny == set() with input as run
	count(rule.warn) == 1 with input as run
}

test_a_vetted_path if {
	rule.deny == set() with input as fixtures.arrival({"source": "box", "vetted": true}, _landing)
}
