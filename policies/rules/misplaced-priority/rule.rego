# METADATA
# title: A group priority does nothing
# description: ansible_group_priority is set where Ansible takes it for an ordinary variable.
# custom:
#   severity: warn
#   commands: [audit]
package rules["misplaced-priority"]

import data.lib

warn contains lib.finding(variable, variable.name, message, advice) if {
	some variable in input.audit.priorities
	message := sprintf("%s orders no group from %s", [variable.name, variable.level_name])
	advice := {
		"why": "Ansible orders groups before it reads this, so siblings still go by name.",
		"fix": "Move it to the inventory source itself: under [GROUP:vars], or the group's vars in a YAML inventory.",
	}
}
