# METADATA
# title: A secret is in clear
# description: A value is a secret by its name, its shape, what it replaces or where it lands.
# custom:
#   severity: deny
#   commands: [check, audit]
package rules["plaintext-secret"]

import data.lib

# Trusted and outranked overrides count too: the secret is still in the file or in the process list.
deny contains lib.finding(place, override.name, message, _advice(override)) if {
	some override in input.overrides
	evidence := override.secrets[0]
	place := _place(override, evidence)
	message := sprintf("%s %s, and is not encrypted%s", [_subject(override), evidence.detail, lib.origin(override)])
}

deny contains _committed(secret) if {
	some secret in input.audit.secrets
	not secret.one_word
}

# In public repos, most such values stand in for a secret.
warn contains _committed(secret) if {
	some secret in input.audit.secrets
	secret.one_word
}

_committed(secret) := lib.finding(secret, secret.name, message, advice) if {
	message := sprintf("%s %s, and is committed in clear", [secret.key, secret.detail])
	advice := {
		"why": "Whoever can read the repo can read the secret, and git keeps it for ever.",
		"fix": "Change the secret, and encrypt the new one with `ansible-vault encrypt_string` or look it up at run time.",
	}
}

_place(override, evidence) := evidence if {
	evidence.file != ""
} else := {"file": override.file, "line": override.line, "path": evidence.path}

_subject(override) := "a key=value string" if {
	override.stray
} else := override.name

_advice(override) := {
	"why": "Whoever can read the file can read the secret, and git keeps it for ever.",
	"fix": "Encrypt it with ansible-vault or `vargate encrypt`, or use --secret-env. Change it if it was committed.",
} if {
	override.file != ""
} else := {
	"why": "Form fields are kept with the job, and shown to whoever can see it.",
	"fix": "Encrypt it with `vargate encrypt -r RECIPIENT` and paste the age: value. Change the one that was typed.",
} if {
	override.source == "box"
} else := {
	"why": "A command line shows in the process list, in the job's log and in shell history.",
	"fix": sprintf("Pass it with `vargate run --secret-env %s=ENVNAME`, or encrypt it.", [override.name]),
}
