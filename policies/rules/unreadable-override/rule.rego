# METADATA
# title: An override cannot be read
# description: An encrypted file hides its names, or the box gives ciphertext to an ordinary name.
# custom:
#   severity: deny
#   commands: [check]
package rules["unreadable-override"]

import data.lib

deny contains lib.finding({"file": file.name, "line": 0}, "", message, advice) if {
	some file in input.files
	file.reason != "outside-repo"
	not file.trusted
	message := sprintf("@%s is encrypted with %s and there is no key, so its names are hidden", [file.name, file.reason])
	advice := {
		"why": "It could set any variable, connection settings among them.",
		"fix": sprintf("%s Or commit the file, and trust it in .vargate.yml.", [_give_key(file.reason)]),
		"remedy": {"kind": "trust"},
	}
}

deny contains lib.override_finding(override, "is given an encrypted value, but is not a secret's name", advice) if {
	some override in lib.overrides
	_replays(override)
	advice := {
		"why": "Ciphertext copied from the repo would be decrypted by the play, and could be printed in its log.",
		"fix": "Type the value in clear, or give the secret a name that says so, such as one that ends in _password.",
	}
}

warn contains lib.override_finding(override, words, advice) if {
	some override in lib.overrides
	override.sealed
	override.source != "secret-env"
	not _replays(override)
	words := "is encrypted and there is no key, so only its name was judged"
	advice := {"why": "The gate cannot see what the value would do where it lands.", "fix": _give_key(override.protection)}
}

_replays(override) if {
	override.source == "box"
	override.encrypted_under_plain_name
}

_give_key(envelope) := "Give the key with --identity or VARGATE_AGE_IDENTITY." if {
	envelope == "age"
} else := "Decrypt it in the pipeline and use --secret-env; Ansible does not decrypt sops values." if {
	envelope == "sops"
} else := "Give the password with --vault-password-file or --vault-id."
