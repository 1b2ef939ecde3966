# METADATA
# title: A variables file is never read
# description: An entry of group_vars or host_vars matches no group or host, or another entry hides it.
# custom:
#   severity: warn
#   commands: [audit]
package rules["orphan-vars-file"]

import data.lib

warn contains lib.finding(orphan, "", message, advice) if {
	some orphan in input.audit.orphans
	not orphan.hidden
	message := sprintf("%s_vars/%s matches no %s%s", [orphan.kind, orphan.name, orphan.kind, _hint(orphan.nearest)])
	advice := {
		"why": "Ansible never opens it and says nothing, so its values reach no host.",
		"fix": sprintf("Give it the name of a %s, with the ending .yml, or delete it.", [orphan.kind]),
	}
}

warn contains lib.finding(orphan, "", message, advice) if {
	some orphan in input.audit.orphans
	orphan.hidden
	message := sprintf("%s is never read, since the %s %s has another entry", [orphan.file, orphan.kind, orphan.name])
	advice := {
		"why": "Of NAME, NAME.yml, NAME.yaml and NAME.json, Ansible reads only the first that exists.",
		"fix": "Merge them, or move both into a folder of that name.",
	}
}

_hint("") := ""

_hint(nearest) := sprintf("; did you mean %s?", [nearest]) if nearest != ""
