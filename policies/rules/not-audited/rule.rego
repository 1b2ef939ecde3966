# METADATA
# title: Part of the repo was not judged
# description: Ansible would reject a playbook or inventory, or tasks cannot be read.
# custom:
#   severity: deny
#   commands: [audit]
package rules["not-audited"]

import data.lib

deny contains lib.finding(part, "", concat(" ", ["Ansible would stop here:", part.detail]), advice) if {
	some part in input.audit.unread
	part.rejected
	advice := {
		"why": "The playbooks that need this file could not be judged, so other findings may hide behind it.",
		"fix": "Fix the file or delete it. If it is broken on purpose, add an exception.",
		"remedy": {"kind": "except"},
	}
}

warn contains lib.finding(part, "", part.detail, advice) if {
	some part in input.audit.unread
	not part.rejected
	advice := {
		"why": "What the audit cannot read, it has not judged.",
		"fix": "Install the roles and collections and give the vault password before the audit, or check that part by hand.",
	}
}
