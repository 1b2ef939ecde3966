# METADATA
# title: A filter gathers everything first
# description: A setup task has a filter where a gather_subset would do.
# custom:
#   severity: warn
#   commands: [audit]
package rules["slow-gathering"]

import data.lib

warn contains lib.finding(task, "", "setup gathers every fact, and only then applies its filter", advice) if {
	some task in input.audit.filtered
	advice := {
		"why": "A filter saves no work on the host. Disks, mounts and interfaces are still probed, which can take seconds.",
		"fix": sprintf(`Add gather_subset: ["!all", "!min", %s].`, [concat(", ", task.subsets)]),
	}
}
