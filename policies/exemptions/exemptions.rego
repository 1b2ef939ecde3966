# METADATA
# title: Exemptions
# description: Says which circumstances keep something that was found from every rule, and why.
# entrypoint: true
package exemptions

# Each of input.found has the list that it is from, and its circumstances. One that is not named below exempts nothing.
exempt contains {"index": i, "reason": reasons[0]} if {
	some i, found in input.found
	reasons := [reason |
		some circumstance in found.circumstances
		reason := object.get(_reasons, [found.from, circumstance], "")
		reason != ""
	]
}

_reasons := {
	"flows": {
		"unchanged": "The run has the same there without the override.",
		"plugin-not-in-use": "No connection plugin of these hosts reads the setting.",
		"repo-reads-name": "The name has Ansible's prefix, but is the repo's own.",
		"is-host-name": "The address is only the name that add_host gave, which target-override judges.",
		"command-fails": "Nothing of the command can be worked out, and Ansible would fail on it.",
		"reached-only-in-doubt": "The task runs only if something that was not read changes its condition.",
		"repo-leaves-it-open": "The repo itself leaves this choice to whoever starts the run.",
		"compared-with-result": "The override is only set against what a task found, to skip work that is done.",
		"sets-protection-up": "The override also starts work that protects, so the task only clears the way for that.",
		"keeps-local-facts": "The task only records what was done, in the host's facts.d.",
		"handler-reloads": "The handler only has a service read its config again.",
		"handler-only-in-protective-role": "The handler belongs to protective work, and protects nothing itself.",
		"handler-guessed": "Only a run can tell which handler is notified, so each was taken.",
		"grants-sudo-if-installed": "To skip a sudo grant where its software is missing takes no protection away.",
		"on-control-node": "The task runs on the control node, so no host is handed the secret.",
		"play-takes-any-host": "The command picks the play's hosts, and nothing says that the control node is one.",
		"test-on-localhost": "Only a test runs the role on the control node.",
		"role-guessed": "Only the command names the play's roles, so each was taken, and this one protects nothing.",
		"writes-no-content": "The module names a file and puts nothing in it.",
	},
	"gaps": {
		"only-repeats": "The file includes itself, and all its tasks were read.",
		"own-plugin": "Nothing can make a plugin readable, so it only narrows what the box may hold.",
	},
	"audit.secrets": {
		"ignored-by-git": "Git ignores the file, so it is not committed.",
		"placeholder": "The value only holds the place of a secret.",
		"test-fixture": "The file is there for a test, or to be read or copied.",
		"default": "It is a plain word, in a role's defaults or for a throwaway machine.",
		"assembled": "A template takes the secret from elsewhere, and adds only plain words.",
		"location": "It says where something is.",
		"commented-out": "The role writes the setting as a comment, to show its form.",
		"documentation": "It is a sample in the text that documents a setting.",
		"word-list": "It is one of a list of plain words or patterns.",
		"regex-replacement": "It is the replacement of a regular expression.",
		"ciphertext": "It may not open, but it is not in clear.",
		"message": "It is a sentence about a secret, or one that shows a secret from elsewhere.",
	},
	"audit.orphans": {
		"sample": "The file is there to be read or copied.",
		"picked-by-variable": "A play or a command loads it by name, for some value of a variable.",
		"named-elsewhere": "A play, a command or a tool names it, so an inventory that the audit lacks may have it.",
		"molecule-scenario": "Molecule applies it to the machines that it makes.",
	},
	"audit.fact_names": {
		"restates-fact": "It only gives a fact the name that injection would.",
		"corrects-fact": "A task replaces the fact on purpose, on some hosts or with what the host answers.",
		"test-fixture": "A test makes up the fact.",
	},
	"audit.constants": {
		"gated": "The gate shows what each override of its own command replaces.",
		"test-fixture": "The script is a test, or the value is a sample.",
		"default": "The value is there to be overridden.",
		"run-not-known": "Nothing shows which playbook and inventory the command is for.",
		"dry-run": "The command changes nothing, so its overrides are a fixture.",
	},
	"audit.unread": {
		"sample": "Nothing is deployed from a sample or a test, which may lack its roles or be broken on purpose.",
		"template": "A template holds no task, and each that fits the name was read.",
	},
}
