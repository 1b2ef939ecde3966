// Package names says what Ansible makes of a variable's name.
package names

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// The classes of names, as policies see them.
const (
	Connection    = "connection"
	LoginPassword = "login-password"
	// Plugin has no prefix, and counts only where a plugin that reads it is in use.
	Plugin = "plugin"
	Fact   = "fact"
	Magic  = "magic"
	// Ansible is any other name with the prefix.
	Ansible = "ansible"
	Plain   = "plain"
)

const prefix = "ansible_"

// pluginVariables is written by scripts/list-plugin-variables.
//
//go:embed plugin_variables.txt
var pluginVariables string

var readers = sync.OnceValue(func() map[string]string {
	table := make(map[string]string, strings.Count(pluginVariables, "\n"))
	for line := range strings.Lines(pluginVariables) {
		name, plugins, _ := strings.Cut(line, " ")
		table[name] = plugins
	}
	return table
})

// magic has the variables that Ansible sets itself.
var magic = lazy.Set(`
	group_names groups hostvars inventory_dir inventory_file inventory_hostname inventory_hostname_short omit
	play_hosts playbook_dir role_name role_names role_path role_uuid vars
	ansible_check_mode ansible_collection_name ansible_config_file ansible_current_hosts ansible_delegated_vars
	ansible_dependent_role_names ansible_diff_mode ansible_failed_hosts ansible_failed_result ansible_failed_task
	ansible_forks ansible_index_var ansible_inventory_sources ansible_limit ansible_loop ansible_loop_var
	ansible_parent_role_names ansible_parent_role_paths ansible_play_batch ansible_play_hosts ansible_play_hosts_all
	ansible_play_name ansible_play_role_names ansible_playbook_python ansible_role_name ansible_role_names
	ansible_run_tags ansible_search_path ansible_skip_tags ansible_verbosity ansible_version`)

// undeclared has the connection variables that Ansible reads itself, outside any plugin's options.
var undeclared = lazy.Set(`
	ansible_become ansible_connection ansible_connection_user ansible_host ansible_network_os ansible_password
	ansible_pipelining ansible_port ansible_private_key_file ansible_shell_executable ansible_shell_type
	ansible_su ansible_sudo ansible_timeout ansible_user`)

// connectionFamilies start names that are handed to a plugin whatever their ending.
var connectionFamilies = []string{
	"_ansible_", "ansible_become_", "ansible_paramiko_", "ansible_psrp_", "ansible_ssh_", "ansible_su_", "ansible_sudo_", "ansible_winrm_",
}

var passwordEndings = []string{"_pass", "_password", "_passphrase"}

// Class is what Ansible makes of a name: one of the constants above.
func Class(name string) string {
	prefixed := strings.HasPrefix(name, prefix) || strings.HasPrefix(name, "_"+prefix)
	declared := readers()[name] != ""
	switch {
	case magic()[name]:
		return Magic
	case !declared && (name == "ansible_facts" || FactClass(name) != ""):
		return Fact
	case prefixed && (declared || setsConnection(name)):
		if slices.ContainsFunc(passwordEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
			return LoginPassword
		}
		return Connection
	case strings.HasPrefix(name, "discovered_interpreter_"):
		return Connection
	case prefixed:
		return Ansible
	case declared:
		return Plugin
	}
	return Plain
}

func setsConnection(name string) bool {
	return undeclared()[name] || strings.HasSuffix(name, "_interpreter") || hasAnyPrefix(name, connectionFamilies)
}

// Plugins returns those that declare the name, as in "connection:community.proxmox.proxmox_pct_remote".
func Plugins(name string) []string { return strings.Fields(readers()[name]) }

func hasAnyPrefix(name string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(start string) bool { return strings.HasPrefix(name, start) })
}

// DecidesConnection is true of the variables that say how Ansible reaches a host, and as whom.
func DecidesConnection(name string) bool {
	return Class(name) == Connection || Class(name) == LoginPassword
}
