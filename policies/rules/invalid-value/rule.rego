# METADATA
# title: A value does not fit the allow list
# description: It does not fit its entry, or a required key is missing.
# custom:
#   severity: deny
#   commands: [check]
package rules["invalid-value"]

import data.lib

deny contains lib.override_finding(override, override.misfit, advice) if {
	some override in lib.overrides
	override.misfit != ""
	advice := {
		"why": "Its entry in .vargate.yml says which values the repo's owners accept.",
		"fix": "Give a value that fits, or widen the entry.",
		"remedy": {"kind": "widen"},
	}
}

deny contains lib.finding({"file": "", "line": 0}, name, sprintf("%s is required, but not set", [name]), advice) if {
	some name in input.allow.missing
	advice := {
		"why": "Its entry in .vargate.yml says that no run may go without it.",
		"fix": sprintf("Add -e %s=VALUE, or set it in the box.", [name]),
	}
}

deny contains lib.finding({"file": "", "line": 0}, "", message, advice) if {
	some field in input.option_fields
	field.misfit != ""
	message := sprintf("the %s field %s", [field.name, field.misfit])
	advice := {
		"why": "Its entry under option_fields in .vargate.yml says which names the repo's owners accept.",
		"fix": "Give names that fit, or widen the entry.",
		"remedy": {"kind": "vet-field", "option": field.name},
	}
}
