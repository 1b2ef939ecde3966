# METADATA
# title: An override sets how Ansible connects
# description: It names a connection, become, shell or interpreter variable.
# custom:
#   severity: deny
#   commands: [check]
package rules["connection-override"]

import data.lib

deny contains lib.override_finding(override, _words(override), _advice) if {
	some override in lib.overrides
	_is_setting(override)
	not override.vetted
}

deny contains lib.override_finding(override, words, _password_advice) if {
	some override in lib.overrides
	override.name_class == "login-password"
	not override.vetted
	not _comes_safely(override)
	words := sprintf("replaces a login password for %s, and is not encrypted", [lib.hosts(input.run.hosts)])
}

_is_setting(override) if override.name_class == "connection"

_is_setting(override) if {
	override.name_class == "plugin"
	override.plugin_in_use
}

_is_setting(override) if {
	override.name_class == "ansible"
	not override.read
}

_comes_safely(override) if {
	override.protection in {"vault", "age", "env"}
	override.secrets == []
}

# The usual vault idiom: "{{ vault_become_password }}".
_comes_safely(override) if {
	override.templated
	override.secrets == []
	override.template_features == []
}

_words(override) := "has Ansible's prefix and the repo never reads it, so a plugin may take it as a setting" if {
	override.name_class == "ansible"
} else := sprintf("changes how Ansible connects to %s", [lib.hosts(input.run.hosts)])

_advice := {
	"why": "An extra var beats every host's own setting, so it can send tasks and logins elsewhere, or run a program.",
	"fix": "Set it in the inventory, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
}

_password_advice := {
	"why": "It replaces the password of every host, and whoever can read the command can read it.",
	"fix": "Pass it with --secret-env NAME=ENVNAME, or encrypt it with ansible-vault or `vargate encrypt`.",
}
