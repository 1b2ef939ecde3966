package proposal

import (
	"maps"
	"slices"
)

// equalOptions has the option that each variable of the environment equals.
var equalOptions = map[string]string{
	"ANSIBLE_SSH_ARGS": "--ssh-common-args", "ANSIBLE_SSH_COMMON_ARGS": "--ssh-common-args", "ANSIBLE_SSH_EXTRA_ARGS": "--ssh-extra-args",
	"ANSIBLE_SFTP_EXTRA_ARGS": "--sftp-extra-args", "ANSIBLE_SCP_EXTRA_ARGS": "--scp-extra-args", "ANSIBLE_LIBRARY": "--module-path",
	"ANSIBLE_TRANSPORT": "--connection", "ANSIBLE_REMOTE_USER": "--user", "ANSIBLE_PRIVATE_KEY_FILE": "--private-key",
	"ANSIBLE_BECOME_USER": "--become-user", "ANSIBLE_BECOME_METHOD": "--become-method",
	"ANSIBLE_RUN_TAGS": "--tags", "ANSIBLE_SKIP_TAGS": "--skip-tags",
}

// addedTo are those that still count where the command has the option. The option replaces any other.
var addedTo = []string{"ANSIBLE_SSH_ARGS", "ANSIBLE_LIBRARY", "ANSIBLE_RUN_TAGS", "ANSIBLE_SKIP_TAGS"}

// ReadEnvironment fills in Command.Environment.
func (c *Command) ReadEnvironment(env map[string]string) {
	for _, variable := range slices.Sorted(maps.Keys(equalOptions)) {
		if name := equalOptions[variable]; env[variable] != "" && (!c.Has(name) || slices.Contains(addedTo, variable)) {
			c.Environment = append(c.Environment, Option{Name: name, Value: env[variable], HasValue: true, Variable: variable})
		}
	}
}

// Given returns each use of an option, in the environment and then in the command.
func (c *Command) Given(name string) (given []Option) {
	for _, options := range [][]Option{c.Environment, c.Options} {
		for _, option := range options {
			if option.Name == name {
				given = append(given, option)
			}
		}
	}
	return given
}
