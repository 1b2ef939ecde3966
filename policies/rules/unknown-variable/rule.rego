# METADATA
# title: Nothing reads an override
# description: No task, template or variable of the run refers to it.
# custom:
#   severity: warn
#   commands: [check]
package rules["unknown-variable"]

import data.lib

warn contains lib.override_finding(override, _words(override), _advice) if {
	not _may_be_read_unseen
	some override in lib.overrides
	_is_unread(override)
	not override.stray
	override.name_class in {"plain", "plugin"}
	not override.plugin_in_use
	not _denied_by_name(override)
}

warn contains lib.finding(override, override.name, message, _stray_advice) if {
	some override in lib.overrides
	_is_unread(override)
	override.stray
	override.secrets == []
	message := sprintf("some words are outside any key=value, so Ansible drops them%s", [lib.origin(override)])
}

_is_unread(override) if {
	not override.read
	not override.second_reading
}

_may_be_read_unseen if {
	some gap in input.gaps
	gap.hides_tasks
}

_denied_by_name(override) if {
	input.allow.present
	not override.listed
}

_denied_by_name(override) if {
	override.source == "box"
	override.registered_at != []
}

_words(override) := sprintf("is not read by anything in this run; did you mean %s?", [override.nearest]) if {
	override.nearest != ""
} else := "is not read by anything in this run"

_advice := {
	"why": "Ansible accepts any name in silence, so a misspelt one leaves the old value in force.",
	"fix": "Correct the name, or drop it.",
}

_stray_advice := {
	"why": "A key=value string is split at each blank, so the value before these words is cut short.",
	"fix": `Quote the value inside the string, as in -e "msg='hello world'", or pass JSON.`,
}
