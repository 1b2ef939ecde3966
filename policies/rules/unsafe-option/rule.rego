# METADATA
# title: An option runs a program or moves the run
# description: The box holds an option, a field widens the run, or an option runs code on the control node.
# custom:
#   severity: deny
#   commands: [check]
package rules["unsafe-option"]

import data.lib

deny contains lib.finding(_nowhere, "", sprintf("the box holds the option %s", [option.name]), advice) if {
	some option in input.options
	option.source == "box"
	advice := {
		"why": "The box is for extra vars. Options choose the inventory, the login and the programs that are run.",
		"fix": "Take it out of the box. If it is part of a value, put the value in quotes.",
	}
}

deny contains lib.finding(_nowhere, "", _message(option), advice) if {
	some option in input.options
	option.source != "box"
	not option.accepted
	advice := {
		"why": "It runs code on the control node that is not in the reviewed repo, or that was meant for other hosts.",
		"fix": "Move the setting into ansible.cfg or the inventory, or accept the option in .vargate.yml.",
		"remedy": {"kind": "accept", "option": concat("=", [option.name, option.value])},
	}
}

deny contains lib.finding(_nowhere, "", message, advice) if {
	some option in input.options
	option.source != "box"
	not option.accepted

	# This one is only compared with the names of tasks, as they are written.
	option.name != "--start-at-task"
	option.templated
	message := sprintf("%s holds Jinja, which Ansible would run", [_spelt(option)])
	advice := {
		"why": "An option's value becomes a variable, so its template runs on the control node and can give any value.",
		"fix": "Write the value itself, move the template into the inventory, or accept the option in .vargate.yml.",
		"remedy": {"kind": "accept", "option": concat("=", [option.name, option.value])},
	}
}

deny contains lib.finding(_place(field), "", sprintf("the %s field %s", [field.name, _misuse(field)]), advice) if {
	some field in input.option_fields
	not field.vetted
	advice := {
		"why": "A field may only narrow what the command selects, by names that the repo has.",
		"fix": "Give other names, or list those that you accept in .vargate.yml.",
		"remedy": {"kind": "vet-field", "option": field.name},
	}
}

_misuse(field) := "names a file" if {
	field.names_file
} else := "holds more than names and wildcards" if {
	not field.plain
} else := sprintf("adds %s, which the command alone does not run", [field.adds[0].note])

_place(field) := array.concat(field.adds, [_nowhere])[0]

_nowhere := {"file": "", "line": 0}

_spelt(option) := option.name if {
	option.variable == ""
} else := option.variable

_message(option) := sprintf("%s loads modules that can stand in for Ansible's own", [_spelt(option)]) if {
	option.name == "--module-path"
}

_message(option) := sprintf("%s=local runs the tasks of %s on the control node", [_spelt(option), hosts]) if {
	option.name == "--connection"
	option.value in {"local", "ansible.builtin.local", "ansible.legacy.local"}
	remote := input.run.remote_hosts_on_default_connection
	remote > 0
	hosts := lib.hosts(remote)
}

_message(option) := sprintf("%s runs a program or loads a config, by %s", [_spelt(option), concat(", ", found)]) if {
	found := [_unsafe(option.name, setting) | some setting in option.ssh_settings]
	found != []
}

_unsafe(_, setting) := {
	"proxycommand": "ProxyCommand",
	"localcommand": "LocalCommand",
	"knownhostscommand": "KnownHostsCommand",
	"pkcs11provider": "PKCS11Provider",
	"securitykeyprovider": "SecurityKeyProvider",
	"xauthlocation": "XAuthLocation",
	"include": "Include",
	"match": "Match",
	"-F": "-F",
	"-I": "-I",
}[setting]

# To scp and sftp these name a program or a batch of commands. To ssh they mean something else.
_unsafe(name, setting) := setting if {
	name != "--ssh-extra-args"
	setting in {"-S", "-D", "-b"}
}
