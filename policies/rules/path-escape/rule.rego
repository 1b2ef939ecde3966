# METADATA
# title: An override leads out of its folder
# description: It makes the control node use a file outside the repo, or picks a path on a managed host.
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

deny contains finding if some finding in lib.box_findings(_found, _words, _path_advice)

warn contains finding if some finding in lib.owner_findings(_found, _words, _path_advice)

_found := [landing | some landing in lib.objections("path-escape"); not _escaping[landing.name]]

_escaping := {flow.name | some flow in lib.flows("controller-path", ["escapes"])}

_words := {
	"whole-path": "gives a whole path",
	"leaves-folder": "leaves the folder that the task names",
	"means-folder": "makes a path mean the folder itself",
	"names-device": "names a disk or another device",
	"removes-shared": "picks what is removed from a folder that the whole system shares",
}

_path_advice := {
	"why": "The task can then write, read or delete any file, with its own privileges.",
	"fix": "Name the folder in the task and give only a name within it, or list the values that you accept.",
	"remedy": {"kind": "vet"},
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
