package rules["unsafe-option_test"]

import data.fixtures
import data.rules["unsafe-option"] as rule

test_box if {
	run := _with_option({"name": "--check", "source": "box"}, 0)
	want := {"the box holds the option --check"}
	fixtures.messages(rule.deny) == want with input as run
}

test_ordinary if {
	run := _with_option({"name": "--user", "value": "deploy"}, 0)
	rule.deny == set() with input as run
}

test_module_path if {
	run := _with_option({"name": "--module-path", "value": "lib"}, 0)
	count(rule.deny) == 1 with input as run
}

test_accepted if {
	run := _with_option({"name": "--module-path", "accepted": true}, 0)
	rule.deny == set() with input as run
}

test_local_for_remote_hosts if {
	run := _with_option({"name": "--connection", "value": "local"}, 2)
	want := {"--connection=local runs the tasks of 2 hosts on the control node"}
	fixtures.messages(rule.deny) == want with input as run
}

test_local_in_full if {
	run := _with_option({"name": "--connection", "value": "ansible.builtin.local"}, 1)
	count(rule.deny) == 1 with input as run
}

test_local_for_the_control_node if {
	run := _with_option({"name": "--connection", "value": "local"}, 0)
	rule.deny == set() with input as run
}

test_other_connection if {
	run := _with_option({"name": "--connection", "value": "ssh"}, 2)
	rule.deny == set() with input as run
}

test_proxy_command if {
	run := _with_option({"name": "--ssh-common-args", "ssh_settings": ["-F", "proxycommand"]}, 0)
	want := {"--ssh-common-args runs a program or loads a config, by -F, ProxyCommand"}
	fixtures.messages(rule.deny) == want with input as run
}

test_harmless_settings if {
	run := _with_option({"name": "--ssh-common-args", "ssh_settings": ["-J", "stricthostkeychecking"]}, 0)
	rule.deny == set() with input as run
}

test_program_for_scp if {
	run := _with_option({"name": "--scp-extra-args", "ssh_settings": ["-S"]}, 0)
	count(rule.deny) == 1 with input as run
}

test_control_path_for_ssh if {
	run := _with_option({"name": "--ssh-extra-args", "ssh_settings": ["-S"]}, 0)
	rule.deny == set() with input as run
}

test_template if {
	run := _with_option({"name": "--user", "value": "u{{ 1+1 }}", "templated": true}, 0)
	want := {"--user holds Jinja, which Ansible would run"}
	fixtures.messages(rule.deny) == want with input as run
}

test_accepted_template if {
	run := _with_option({"name": "--user", "templated": true, "accepted": true}, 0)
	rule.deny == set() with input as run
}

test_template_in_the_name_of_a_task if {
	run := _with_option({"name": "--start-at-task", "templated": true}, 0)
	rule.deny == set() with input as run
}

test_environment if {
	run := _with_option({"name": "--module-path", "source": "environment", "variable": "ANSIBLE_LIBRARY"}, 0)
	want := {"ANSIBLE_LIBRARY loads modules that can stand in for Ansible's own"}
	fixtures.messages(rule.deny) == want with input as run
}

test_fields if {
	plain := {"name": "tags", "names_file": false, "plain": true, "adds": [], "vetted": false}
	run := fixtures.run({"option_fields": [
		plain,
		object.union(plain, {"name": "limit", "names_file": true}),
		object.union(plain, {"name": "skip-tags", "plain": false, "vetted": true}),
		object.union(plain, {"adds": [{"file": "site.yml", "line": 3, "note": "a task"}]}),
	]})
	want := {"the limit field names a file", "the tags field adds a task, which the command alone does not run"}
	fixtures.messages(rule.deny) == want with input as run
}

_with_option(fields, remote) := fixtures.run({
	"options": [object.union(_option, fields)],
	"run": {"remote_hosts_on_default_connection": remote},
})

_option := {
	"value": "", "source": "command", "variable": "",
	"ssh_settings": [], "templated": false, "accepted": false,
}
