# METADATA
# title: An override decides who may do what
# description: It sets an account, a key, an owner or a mode, or turns a safety check off.
# custom:
#   severity: warn
#   commands: [check]
package rules["privilege-override"]

import data.lib

deny contains finding if some finding in lib.box_findings(_found, _words, _advice)

warn contains finding if some finding in lib.owner_findings(_found, _words, _advice)

_found := lib.objections("privilege-override")

_words := {
	"sets-privilege": "decides who may do what",
	"turns-check-off": "turns a safety check off",
	"names-environment": "names an environment variable",
}

_advice := {
	"why": "One plain word is enough to join an admin group, open a file to all, or trust any certificate.",
	"fix": "Set it in the inventory where it is reviewed, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
}
