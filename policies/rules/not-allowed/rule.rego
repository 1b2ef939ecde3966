# METADATA
# title: A key is not on the allow list
# description: There is an allow list, and the key is not on it.
# custom:
#   severity: deny
#   commands: [check]
package rules["not-allowed"]

import data.lib

deny contains lib.override_finding(override, _words(override), advice) if {
	input.allow.present
	some override in lib.overrides
	not override.listed
	not _unread_words(override)
	advice := {
		"why": "The list in .vargate.yml is fixed: it names every extra var that the repo's owners accept.",
		"fix": "Drop it, or add it to the list.",
		"remedy": {"kind": "list"},
	}
}

# Stray words are no key. unknown-variable speaks for them.
_unread_words(override) if {
	override.stray
	not override.read
}

_words(override) := sprintf("is not on the allow list; did you mean %s?", [override.nearest]) if {
	override.nearest != ""
} else := "is not on the allow list"
