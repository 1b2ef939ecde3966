# METADATA
# title: Typed text lands where the gate has no reason to allow it
# description: It is more than a plain word, at a place that is not known to hold it as one value.
# custom:
#   severity: deny
#   commands: [check]
package rules["unvetted-text"]

import data.lib

deny contains lib.landing_finding(landing, {"": _words(landing)}, _advice(landing)) if {
	some landing in lib.first_by_name([each | some each in _found; not _has_own_rule(each)])
}

_found := [landing |
	some landing in input.landings
	landing.rule == "unvetted-text"
	lib.boxed[landing.name]
	not lib.vetted[landing.name]
]

# Another rule denies these, and one cause is one finding.
_has_own_rule(landing) if {
	landing.meaning in {
		"script", "command", "local-script", "foreign-script", "likely-script",
		"connection", "fact-setting",
	}
	some flow in input.flows
	flow.name == landing.name
	flow.sink in {"shell", "connection", "fact-setting", "controller-path"}
	flow.via == "text"
	{file | some file in landing.files} - {file | some file in flow.files} == set()
}

_has_own_rule(landing) if {
	landing.meaning == "unread"
	some override in lib.overrides
	override.name == landing.name
	override.shell_syntax
}

_words(landing) := "has a key that the repo's own value lacks" if {
	"adds-key" in landing.effects
} else := "may drop a check, in a run that is too large to compare" if {
	"not-compared" in landing.effects
} else := "changes the syntax around it" if {
	"adds-syntax" in landing.effects
} else := "brings a setting of its own, as name=value" if {
	"adds-setting" in landing.effects
} else := "names a program that the host runs" if {
	"names-program" in landing.effects
} else := "is more than a plain word, and may reach what cannot be read" if {
	landing.meaning in {"unread", "unread-variables"}
} else := "is more than a plain word, at a place that may act on its text"

_advice(landing) := {
	"why": "The run without overrides passes a limit, so nothing shows what the run loses.",
	"fix": "Narrow the command with --tags, or list the values that you accept.",
	"remedy": {"kind": "vet"},
} if {
	"not-compared" in landing.effects
} else := {
	"why": "Nothing shows that the text stays one value there, so it may be code or a further setting.",
	"fix": _fix(landing),
	"remedy": {"kind": "vet"},
}

_fix(landing) := "List the values that you accept." if {
	"names-program" in landing.effects
} else := "Leave the further setting out, since quotes do not stop it, or list the values that you accept." if {
	"adds-setting" in landing.effects
} else := "Give one plain word, have the script keep the text whole there, or list the values that you accept." if {
	landing.handed_to != ""
} else := "Give one plain word, or list the values that you accept." if {
	landing.meaning == "unread-variables"
	landing.unknown == "not-modelled"
} else := "Give the vault password or an inventory snapshot, or list the values that you accept." if {
	landing.meaning == "unread-variables"
} else := "Give one plain word, escape it in the repo with quote or to_json, or list the values that you accept."
