# METADATA
# title: An override holds code
# description: It holds Jinja beyond plain references, or lands where Ansible evaluates it again.
# custom:
#   severity: deny
#   commands: [check]
package rules["template-in-value"]

import data.lib

deny contains lib.override_finding(override, _words(override), _advice(override)) if {
	some override in _templates
}

deny contains lib.flow_finding(flow, words, _evaluation_advice) if {
	some flow in lib.landings("evaluation", ["evaluated-again", "names-lookup"])
	not _names[flow.name]
	words := sprintf("%s, for %s", [_effects[flow.effect], lib.hosts(flow.hosts)])
}

_templates := [override | some override in lib.overrides; _is_code(override)]

_names := {override.name | some override in _templates}

_is_code(override) if {
	override.template_features != []
	not override.repo_definition
}

_is_code(override) if {
	override.source == "box"
	override.templated
}

_words(override) := sprintf("%s: %s", [object.get(_kinds, feature.kind, "holds Jinja"), feature.detail]) if {
	feature := override.template_features[0]
} else := "holds Jinja, which the box may not"

_kinds := {
	"statement": "holds a Jinja statement",
	"lookup": "runs a lookup on the control node",
	"call": "makes a call in Jinja",
	"filter": "uses a filter that is not known to be pure",
	"all-variables": "can read every variable",
	"copies-secret": "copies a secret to a name that is not one",
	"header": "changes how Jinja is read",
	"marker-key": "changes how Ansible reads JSON",
	"syntax": "cannot be read",
}

_effects := {
	"evaluated-again": "is evaluated again as an expression",
	"names-lookup": "names what a lookup reads",
}

_why := "Ansible runs Jinja on the control node, where it can start programs and read any file or secret."

_advice(override) := {"why": _why, "fix": "Type the value itself, with no {{ }} or {% %}."} if {
	override.source == "box"
} else := {"why": _why, "fix": "Pass the value itself, or move the template into the repo. Tag literal text !unsafe."}

_evaluation_advice := {
	"why": _why,
	"fix": "Change the task so that it uses the value as data, as in `when: name | bool` with no braces.",
}
