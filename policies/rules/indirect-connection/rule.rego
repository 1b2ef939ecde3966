# METADATA
# title: An override reaches a connection setting
# description: Its text flows into a connection variable or keyword, or it turns a connection to local.
# custom:
#   severity: deny
#   commands: [check]
package rules["indirect-connection"]

import data.lib

deny contains lib.flow_finding(flow, sprintf(_words[flow.effect], [lib.hosts(flow.hosts)]), _advice) if {
	some flow in _landings
	not lib.vetted[flow.name]
	not _settings[flow.name]
}

_landings := lib.first_by_name([flow |
	some flow in lib.flows("connection", ["turns-local", "changes"])
	not _safe_password(flow)
])

# connection-override speaks for these.
_settings := {override.name | some override in lib.overrides; override.name_class == "connection"}

# A login password passes when it comes safely, under whatever name.
_safe_password(flow) if {
	flow.effect == "changes"
	flow.login_password
	_protected[flow.name]
}

_protected := {override.name | some override in lib.overrides} - {override.name |
	some override in lib.overrides
	not override.protection in {"vault", "age", "env"}
}

_words := {
	"changes": "changes how Ansible connects to %s",
	"turns-local": "makes the tasks of %s run on the control node",
}

_advice := {
	"why": "The repo builds a connection setting from it, so it can send tasks and logins elsewhere, or run a program.",
	"fix": "Drop it, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
}
