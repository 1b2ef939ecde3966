# METADATA
# title: Ansible ignores ansible.cfg
# description: The working folder is world-writable, so Ansible passes over the config in it.
# custom:
#   severity: warn
#   commands: [check]
package rules["ignored-config"]

import data.lib

warn contains lib.finding({"file": input.run.ignored_config, "line": 0}, "", message, advice) if {
	input.run.ignored_config != ""
	message := sprintf("Ansible ignores %s, since its folder is world-writable", [input.run.ignored_config])
	advice := {
		"why": "The run, its verdict and its digest then go without the repo's settings.",
		"fix": "Run chmod o-w on the folder, or name the file in ANSIBLE_CONFIG.",
	}
}
