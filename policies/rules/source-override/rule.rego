# METADATA
# title: An override picks where something comes from or goes to
# description: It names an address, a repo, a package or an image.
# custom:
#   severity: warn
#   commands: [check]
package rules["source-override"]

import data.lib

deny contains finding if some finding in lib.box_findings(_found, _words, _advice)

warn contains finding if some finding in lib.owner_findings(_found, _words, _advice)

_found := lib.objections("source-override")

_words := {
	"names-address": "names a machine that the inventory lacks",
	"replaces-address": "replaces an address",
	"names-owner": "names the owner or the repo in an address",
	"climbs-address": "leaves the folder of an address",
	"names-package": "names a package",
	"names-image": "names an image",
	"names-pull-request": "names the ref of a pull request, which anyone can make",
	"names-source": "picks a source or a key to trust",
}

_advice := {
	"why": "Whoever picks the source picks the code that runs, and whoever picks the address gets what is sent there.",
	"fix": "Give only a version, let the override pick from a map in the repo, or list the values that you accept.",
	"remedy": {"kind": "vet"},
}
