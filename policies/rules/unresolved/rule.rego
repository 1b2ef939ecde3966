# METADATA
# title: Part of the run cannot be read
# description: A dynamic inventory, a missing role or an include hides part of the run.
# custom:
#   severity: warn
#   commands: [check]
package rules.unresolved

import data.lib

warn contains lib.finding(gap, "", gap.detail, advice) if {
	some gap in input.gaps
	advice := {
		"why": "The gate cannot follow a value through what it cannot read. It assumes that every candidate applies.",
		"fix": object.get(_fixes, gap.kind, "Name it outright in the repo, or check that part by hand."),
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

_hiding := [gap | some gap in input.gaps; gap.hides_tasks]

_fixes := {
	"inventory": "Save the output of `ansible-inventory --list`, and pass it with --inventory-snapshot.",
	"role": "Run `ansible-galaxy install -r requirements.yml` before the check.",
	"playbook": "Install the collection before the check.",
	"setting": "Remove the setting if you can do without it, or check what it changes by hand.",
	"facts": "Nothing, as long as each file that a host may pick is in the repo.",
	"encrypted": "Give the password with --vault-password-file or --vault-id.",
}
