# METADATA
# title: A form field is pasted into ansible-playbook
# description: A workflow or Jenkinsfile pastes a free-text field into ansible-playbook.
# custom:
#   severity: deny
#   commands: [audit]
package rules["free-text-input"]

import data.lib

deny contains lib.finding(field, field.name, message, advice) if {
	some field in input.audit.free_text
	message := sprintf("the free-text field %s reaches ansible-playbook %s", [field.name, _way(field)])
	advice := {
		"why": "Whoever fills in the field can set any variable, and so run commands on the control node and every host.",
		"fix": concat(" ", [
			"Take it out of the arguments. Give it to vargate as --field VAR=ENVNAME if it fills one variable,",
			"--option-field if it is a limit or tags, or --propose-env if it holds whole extra vars.",
			"The Action has fields, option-fields and propose-input.",
			"Or make the field a fixed choice.",
		]),
		"remedy": {"kind": "except"},
	}
}

_way(field) := "in the command that vargate is given, where it counts as the owner's" if {
	field.gated
} else := "with no gate"
