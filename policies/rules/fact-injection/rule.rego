# METADATA
# title: A host can replace the variable that protects it
# description: Protective work hangs on a value that a returned fact of the same name outranks.
# custom:
#   severity: warn
#   commands: [audit]
package rules["fact-injection"]

import data.lib

# One setting is the cause, so the repo gets one finding.
warn contains lib.finding(place, "", message, advice) if {
	first := input.audit.injectable[0]
	path := [step | some example in input.audit.injectable; some step in _steps(example)]
	place := {"file": first.condition.file, "line": first.condition.line, "path": path}
	message := sprintf("%s hangs on %s, which a host can replace while inject_facts_as_vars is on", [
		first.work,
		first.name,
	])
	advice := {
		"why": "Any module can return a fact of any name, and facts outrank role defaults and the whole inventory.",
		"fix": "Set inject_facts_as_vars = False under [defaults] in ansible.cfg, and read facts from ansible_facts.",
	}
}

_steps(example) := [
	{
		"file": example.file,
		"line": example.line,
		"note": sprintf("%s is set in %s (level %d)", [example.name, example.level_name, example.level]),
	},
	{"file": example.condition.file, "line": example.condition.line, "note": concat(" ", ["it decides", example.work])},
]
