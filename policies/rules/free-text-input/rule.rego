# METADATA
# title: A form field reaches an ungated ansible-playbook
# description: A workflow or Jenkinsfile pastes a free-text field into ansible-playbook.
# custom:
#   severity: deny
#   commands: [audit]
package rules["free-text-input"]

import data.lib

deny contains lib.finding(field, field.name, message, advice) if {
	some field in input.audit.free_text
	message := sprintf("the free-text field %s reaches ansible-playbook with no gate", [field.name])
	advice := {
		"why": "Whoever fills in the field can set any variable, and so run commands on the control node and every host.",
		"fix": concat(" ", [
			"If it fills one value, put `vargate run --` before the command and keep the same -e.",
			"If it holds whole extra vars, use `vargate run --propose-env NAME -- ARGS` in place of -e.",
			"Or make the field a fixed choice.",
		]),
		"remedy": {"kind": "except"},
	}
}
