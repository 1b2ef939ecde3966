package names

import (
	"slices"
	"strings"
	"testing"
)

func TestClass(t *testing.T) {
	for want, all := range map[string]string{
		Connection: "ansible_connection ansible_ssh_host ansible_become_exe ansible_shell_executable ansible_perl_interpreter " +
			"ansible_winrm_anything _ansible_debug ansible_ssh_password_mechanism ansible_host_key_checking",
		LoginPassword: "ansible_password ansible_ssh_pass ansible_become_password ansible_sudo_pass",
		Plugin:        "proxmox_vmid become_user",
		Fact:          "ansible_facts ansible_local ansible_os_family ansible_user_id ansible_ssh_host_key_rsa_public ansible_enp0s3",
		Magic:         "inventory_hostname hostvars ansible_check_mode ansible_playbook_python",
		Ansible:       "ansible_tag ansible_acme_password ansible_environment",
		Plain:         "app_env ANSIBLE_USER my_ansible_host hostname my_interpreter",
	} {
		for name := range strings.FieldsSeq(all) {
			if got := Class(name); got != want {
				t.Errorf("%s: got %s, want %s", name, got, want)
			}
		}
	}
}

func TestFactClass(t *testing.T) {
	for name, want := range map[string]string{
		"ansible_local": Written, "facter_role": Written, "ohai_tags": Written,
		"ansible_fqdn": Identity, "ansible_machine_id": Identity, "ansible_default_ipv4": Identity,
		"ansible_virtualization_type": Virtualization, "ansible_env": Environment,
		"ansible_eth0": Platform, "ansible_br_0a1b2c3d4e5f": Platform, "ansible_pkg_mgr": Platform,
		"ansible_host": "", "fqdn": "", "ansible_enable_pass": "",
	} {
		if got := FactClass(name); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestPlugins(t *testing.T) {
	if got := Plugins("proxmox_vmid"); !slices.Equal(got, []string{"connection:community.proxmox.proxmox_pct_remote"}) {
		t.Errorf("got %q", got)
	}
}
