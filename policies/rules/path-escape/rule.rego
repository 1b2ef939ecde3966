# METADATA
# title: An override leads outside the repo
# description: It makes the control node include, read or write a file outside the repo.
# custom:
#   severity: deny
#   commands: [check]
package rules["path-escape"]

import data.lib

deny contains lib.flow_finding(flow, words, _advice) if {
	some flow in lib.landings("controller-path", ["escapes"])
	not lib.vetted[flow.name]
	words := sprintf("makes the control node use a file outside the repo, for %s", [lib.hosts(flow.hosts)])
}

deny contains lib.finding({"file": "", "line": 0}, "", message, _box_advice) if {
	some file in input.files
	file.reason == "outside-repo"
	message := sprintf("the box names @%s, which is outside the repo", [file.name])
}

_advice := {
	"why": "The control node holds keys and tokens, and nobody has reviewed what lies outside the repo.",
	"fix": "Give a path inside the repo, or list the values that you accept in .vargate.yml.",
	"remedy": {"kind": "vet"},
}

_box_advice := {
	"why": "Any file of the control node could be read as variables, and then be printed.",
	"fix": "Name a file in the repo, or type the values into the box.",
}
