package rules["connection-override_test"]

import data.fixtures
import data.rules["connection-override"] as rule

test_connection_variable if {
	run := fixtures.setting({"name_class": "connection"})
	want := {"x changes how Ansible connects to 2 hosts"}
	fixtures.messages(rule.deny) == want with input as run
}

test_vetted if {
	run := fixtures.setting({"name_class": "connection", "vetted": true})
	rule.deny == set() with input as run
}

test_listed_is_not_vetted if {
	run := fixtures.setting({"name_class": "connection", "listed": true})
	count(rule.deny) == 1 with input as run
}

test_trusted if {
	run := fixtures.setting({"name_class": "connection", "trusted": true})
	rule.deny == set() with input as run
}

test_outranked_by_a_vetted_value if {
	run := fixtures.run({"overrides": [
		fixtures.override({"name_class": "connection", "outranked": true}),
		fixtures.override({"name_class": "connection", "vetted": true}),
	]})
	rule.deny == set() with input as run
}

test_second_reading if {
	run := fixtures.setting({"name_class": "connection", "source": "box", "second_reading": true})
	want := {"x changes how Ansible connects to 2 hosts (set if the box's raw text is handed to -e)"}
	fixtures.messages(rule.deny) == want with input as run
}

test_plugin_in_use if {
	run := fixtures.setting({"name_class": "plugin", "plugin_in_use": true})
	count(rule.deny) == 1 with input as run
}

test_plugin_not_in_use if {
	run := fixtures.setting({"name_class": "plugin"})
	rule.deny == set() with input as run
}

test_prefix_that_the_repo_reads if {
	run := fixtures.setting({"name_class": "ansible"})
	rule.deny == set() with input as run
}

test_prefix_that_nothing_reads if {
	run := fixtures.setting({"name_class": "ansible", "read": false})
	count(rule.deny) == 1 with input as run
}

test_password_in_clear if {
	run := fixtures.setting({
		"name_class": "login-password",
		"secrets": [fixtures.evidence("name", "is named as a secret")],
	})
	count(rule.deny) == 1 with input as run
}

test_empty_password if {
	run := fixtures.setting({"name_class": "login-password"})
	count(rule.deny) == 1 with input as run
}

test_password_by_vault if {
	run := fixtures.setting({"name_class": "login-password", "protection": "vault"})
	rule.deny == set() with input as run
}

test_password_by_age if {
	run := fixtures.setting({"name_class": "login-password", "protection": "age"})
	rule.deny == set() with input as run
}

test_password_by_env if {
	run := fixtures.setting({"name_class": "login-password", "protection": "env"})
	rule.deny == set() with input as run
}

test_password_by_sops if {
	run := fixtures.setting({"name_class": "login-password", "protection": "sops"})
	count(rule.deny) == 1 with input as run
}

test_password_by_reference if {
	run := fixtures.setting({"name_class": "login-password", "templated": true})
	rule.deny == set() with input as run
}

test_encryption_clears_only_passwords if {
	run := fixtures.setting({"name_class": "connection", "protection": "age"})
	count(rule.deny) == 1 with input as run
}
