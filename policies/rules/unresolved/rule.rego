# METADATA
# title: Part of the run cannot be read
# description: A dynamic inventory, a missing role or an include hides part of the run.
# custom:
#   severity: warn
#   commands: [check]
package rules.unresolved

import data.lib

warn contains lib.finding(_place(gaps), "", _message(kind, gaps), advice) if {
	some kind in {gap.kind | some gap in _gaps}
	gaps := [gap | some gap in _gaps; gap.kind == kind]
	advice := {
		"why": "The gate cannot follow a value through what it cannot read. It assumes that every candidate applies.",
		"fix": _fix(kind, object.get(gaps[0], "installer", "")),
	}
}

deny contains lib.finding(gap, override.name, message, advice) if {
	gap := _hiding[0]
	some override in lib.overrides
	override.shell_syntax
	not override.vetted
	message := sprintf("%s holds shell syntax, and may reach tasks that cannot be read: %s", [override.name, gap.detail])
	advice := {
		"why": "Nothing shows that those tasks keep a newline or one of ; & | $ ` < > away from a shell.",
		"fix": "Make those tasks readable before the check, or give the key values or a pattern in .vargate.yml.",
		"remedy": {"kind": "vet"},
	}
}

_gaps := [gap | some gap in input.gaps; not _only_hides_values(gap)]

# With no override to follow, a template or variables that only a run can name leave the reader nothing to check.
_only_hides_values(gap) if {
	input.overrides == []
	gap.kind in {"template", "vars"}
	gap.reason == "run-time-name"
}

_place(gaps) := {
	"file": gaps[0].file,
	"line": gaps[0].line,
	"files": [gap.file | some gap in gaps],
	"path": [{"file": gap.file, "line": gap.line, "note": gap.detail} |
		not gaps[0].kind == "encrypted"
		some gap in array.slice(gaps, 1, 10)
	],
}

_message(kind, gaps) := gaps[0].detail if {
	count({gap.detail | some gap in gaps}) == 1
} else := sprintf("%s and %s are encrypted, and no vault password is at hand", [gaps[0].file, others]) if {
	kind == "encrypted"
	others := lib.counted(count({gap.detail | some gap in gaps}) - 1, "more file")
} else := sprintf("%s (and %s like it)", [gaps[0].detail, lib.counted(count(gaps) - 1, "more place")])

_hiding := [gap | some gap in input.gaps; gap.hides_tasks]

_fix(kind, installer) := object.get(_fixes, kind, "Name it outright in the repo, or check that part by hand.") if {
	installer == ""
} else := "Run `git submodule update --init` before the check." if {
	endswith(installer, ".gitmodules")
} else := sprintf("Run `ansible-galaxy install -r %s` before the check.", [installer])

_fixes := {
	"inventory": "Save the output of `ansible-inventory --list`, and pass it with --inventory-snapshot.",
	"role": "Install it before the check.",
	"playbook": "Install the collection before the check.",
	"setting": "Remove the setting if you can do without it, or check what it changes by hand.",
	"plugin": "Check the spelling of the tag, or that the plugin adds it.",
	"encrypted": "Give the password with --vault-password-file or --vault-id.",
}
