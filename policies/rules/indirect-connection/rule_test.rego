package rules["indirect-connection_test"]

import data.fixtures
import data.rules["indirect-connection"] as rule

test_text if {
	run := fixtures.landing({}, {"sink": "connection", "effect": "changes"})
	want := {"x changes how Ansible connects to 1 host (task at site.yml:3)"}
	fixtures.messages(rule.deny) == want with input as run
}

test_several_places if {
	run := fixtures.landing({}, {"sink": "connection", "effect": "changes", "places": 3, "hosts": 4})
	want := {"x changes how Ansible connects to 4 hosts (task at site.yml:3 and 2 more places)"}
	fixtures.messages(rule.deny) == want with input as run
}

test_choice if {
	run := fixtures.landing({}, {"sink": "connection", "effect": "changes", "via": "choice"})
	rule.deny == set() with input as run
}

test_choice_that_turns_local if {
	run := fixtures.landing({}, {"sink": "connection", "effect": "turns-local", "via": "choice"})
	count(rule.deny) == 1 with input as run
}

test_vetted if {
	run := fixtures.landing({"vetted": true}, {"sink": "connection", "effect": "changes"})
	rule.deny == set() with input as run
}

test_trusted if {
	run := fixtures.landing({"trusted": true}, {"sink": "connection", "effect": "changes"})
	rule.deny == set() with input as run
}

test_second_reading_is_not_vetted if {
	run := fixtures.run({
		"overrides": [fixtures.override({"vetted": true}), fixtures.override({"second_reading": true})],
		"flows": [fixtures.flow({"sink": "connection", "effect": "changes"})],
	})
	count(rule.deny) == 1 with input as run
}

test_flow_of_no_known_override if {
	run := fixtures.run({"flows": [fixtures.flow({"sink": "connection", "effect": "changes"})]})
	count(rule.deny) == 1 with input as run
}

test_gravest_effect_alone if {
	run := fixtures.run({
		"overrides": [fixtures.override({})],
		"flows": [
			fixtures.flow({"sink": "connection", "effect": "changes"}),
			fixtures.flow({"sink": "connection", "effect": "turns-local"}),
		],
	})
	want := {"x makes the tasks of 1 host run on the control node (task at site.yml:3)"}
	fixtures.messages(rule.deny) == want with input as run
}

test_left_to_connection_override if {
	run := fixtures.landing({"name_class": "connection"}, {"sink": "connection", "effect": "changes"})
	rule.deny == set() with input as run
}

test_fact if {
	run := fixtures.landing({}, {"sink": "connection", "effect": "changes", "from": "fact"})
	rule.deny == set() with input as run
}

test_safe_password if {
	run := fixtures.landing(
		{"protection": "env"},
		{"sink": "connection", "effect": "changes", "login_password": true},
	)
	rule.deny == set() with input as run
}

test_password_in_clear if {
	run := fixtures.landing({}, {"sink": "connection", "effect": "changes", "login_password": true})
	count(rule.deny) == 1 with input as run
}

test_safe_password_also_in_a_host_name if {
	run := fixtures.run({
		"overrides": [fixtures.override({"protection": "env"})],
		"flows": [
			fixtures.flow({"sink": "connection", "effect": "changes", "login_password": true}),
			fixtures.flow({"sink": "connection", "effect": "changes", "subject": "ansible_host"}),
		],
	})
	count(rule.deny) == 1 with input as run
}
