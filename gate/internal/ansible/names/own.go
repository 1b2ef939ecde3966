package names

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// ownNames has the names that Ansible may set by itself, with a sample of each family that has no end.
var ownNames = sync.OnceValue(func() []string {
	own := strings.Fields(`ansible_facts ansible_local ansible_env ansible_eth0 ansible_lo ansible_virtualization_type ansible_virtualization_role
		ansible_ssh_host ansible_ssh_user ansible_ssh_port ansible_ssh_host_key_rsa_public ansible_become_user ansible_python_interpreter
		discovered_interpreter_python facter_os ohai_os getent_passwd services packages gather_subset module_setup environment`)
	own = slices.AppendSeq(slices.AppendSeq(own, maps.Keys(magic())), maps.Keys(undeclared()))
	for _, facts := range []map[string]bool{identityFacts(), platformFacts()} {
		for fact := range facts {
			own = append(own, prefix+fact)
		}
	}
	return own
})

// AnyOwn reports whether a magic variable, a fact or another name that Ansible sets by itself passes the test.
func AnyOwn(test func(name string) bool) bool { return slices.ContainsFunc(ownNames(), test) }
