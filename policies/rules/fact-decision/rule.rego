# METADATA
# title: A host decides whether it is protected
# description: A fact that a host controls decides whether protective work runs or a secret is delivered.
# custom:
#   severity: deny
#   commands: [check, audit]
package rules["fact-decision"]

import data.lib

deny contains _finding(flow) if {
	some flow in _decisions
	flow.fact_class in {"written", "identity"}
}

warn contains _finding(flow) if {
	some flow in _decisions
	flow.fact_class in {"virtualization", "environment"}
}

_decisions := [flow | some flow in input.flows; flow.from == "fact"; flow.effect == "decides"]

_finding(flow) := lib.flow_finding(flow, sprintf(_words[flow.sink], [lib.hosts(flow.hosts)]), {
	"why": _why[flow.fact_class],
	"fix": "Decide by an inventory group or variable, or stop loudly with assert or fail.",
	"remedy": {"kind": "except"},
})

_words := {
	"protection": "lets a host decide whether protective work runs, on %s",
	"secret-delivery": "lets a host decide whether it is handed a secret, on %s",
}

_why := {
	"written": "The host writes this fact itself, so whoever controls the host controls the decision.",
	"identity": "A host can claim any name or address, so whoever controls the host controls the decision.",
	"virtualization": "A host can claim to be a container, and the answer can change between runs.",
	"environment": "The login user's environment is set on the host, by anyone who can edit that user's profile.",
}
