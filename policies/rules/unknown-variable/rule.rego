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
	not override.read_elsewhere
	not override.reserved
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

warn contains lib.override_finding(override, "is a name that is reserved by Ansible", _reserved_advice) if {
	some override in lib.overrides
	override.reserved
	override.name_class != "magic"
	not override.plugin_in_use
	not override.second_reading
	not override.vetted
	not _denied_by_name(override)
}

_is_unread(override) if {
	not override.read
	not override.second_reading
}

_may_be_read_unseen if {
	some gap in input.gaps
	gap.hides_tasks
}

# The tasks of a play with no host are not read.
_may_be_read_unseen if {
	count(input.plays) > 0
	input.run.hosts == 0
}

_denied_by_name(override) if {
	input.allow.present
	not override.listed
}

_denied_by_name(override) if {
	override.source == "box"
	override.registered_at != []
}

_words(override) := sprintf("%s; did you mean %s?", [_unread(override.file), override.nearest]) if {
	override.nearest != ""
} else := _unread(override.file)

_unread("") := "is not read by anything in this run"

_unread(file) := "is not read by anything in the repo" if file != ""

_reserved_advice := {
	"why": "It sets no keyword, and a task may read Ansible's own value under that name, as it does for environment.",
	"fix": "Give the variable another name, here and in the repo.",
}

_advice := {
	"why": "Ansible accepts any name in silence, so a misspelt one leaves the old value in force.",
	"fix": "Correct the name, or drop it.",
}

_stray_advice := {
	"why": "A key=value string is split at each blank, so the value before these words is cut short.",
	"fix": `Quote the value inside the string, as in -e "msg='hello world'", or pass JSON.`,
}
