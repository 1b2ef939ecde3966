package names

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// The classes of facts, by how freely a host can choose them.
const (
	// Written facts are files on the host.
	Written = "written"
	// Identity facts are the host's claim of who it is.
	Identity       = "identity"
	Virtualization = "virtualization"
	Environment    = "environment"
	Platform       = "platform"
)

// The tables leave out the prefix. They cover Linux, the BSDs, macOS, Solaris, AIX, Windows and network devices.
var (
	identityFacts = lazy.Set(`
		all_ipv4_addresses all_ipv6_addresses default_ipv4 default_ipv6 domain fqdn hostname ip_addresses
		locally_reachable_ips machine_id net_all_ipv4_addresses net_all_ipv6_addresses net_hostname netbios_name
		nodename windows_domain`)

	platformFacts = lazy.Set(`
		apparmor architecture architecture2 bios_date bios_vendor bios_version board_asset_tag board_name board_serial
		board_vendor board_version chassis_asset_tag chassis_serial chassis_vendor chassis_version cmdline date_time
		device_links devices distribution distribution_file_parsed distribution_file_path distribution_file_search_string
		distribution_file_variety distribution_major_version distribution_minor_version distribution_release
		distribution_version dns effective_group_id effective_user_id fibre_channel_wwn fips firmware_version flags
		form_factor hostnqn interfaces is_chroot iscsi_iqn kernel kernel_version lastboot loadavg lpar_info lsb lvm
		machine memfree_mb memory_mb memtotal_mb model mounts os_family os_install_date os_installation_type os_name
		os_product_type osrevision osversion owner_contact owner_name pagefilefree_mb pagefiletotal_mb pkg_mgr
		powershell_version proc_cmdline processor processor_cores processor_count processor_nproc
		processor_threads_per_core processor_vcpus product_name product_serial product_uuid product_version python
		python_version real_group_id real_user_id reboot_pending selinux selinux_python_present service_mgr
		swap_allocated_mb swap_reserved_mb swapfree_mb swaptotal_mb system system_capabilities
		system_capabilities_enforced system_description system_vendor systemd uptime_seconds user_dir user_gecos user_gid
		user_id user_shell user_sid user_uid userspace_architecture userspace_bits vgs win_rm_certificate_expires
		win_rm_certificate_thumbprint windows_domain_member windows_domain_role
		net_api net_config net_filesystems net_filesystems_info net_gather_network_resources net_gather_subset net_image
		net_interfaces net_memfree_mb net_memtotal_mb net_model net_neighbors net_python_version net_serialnum net_system
		net_version network_resources`)
)

// platformPattern matches the facts named after a host key or a network interface. In an interface's name,
// "-" and ":" have become "_".
var platformPattern = lazy.Regexp(`^(?:ssh_host_key_[a-z0-9]+_public(?:_keytype)?|lo|` +
	`(?:lo|eth|em|en|en[opsPX]|wl[ops]|wlan|wwan|ib|ibp|bond|team|br|bridge|virbr|lxcbr|lxdbr|vmbr|docker|podman|cni|vlan|vxlan|` +
	`tun|tunl|utun|tap|wg|tailscale|ppp|sit|gre|ifb|dummy|vnet|venet|vmx|vtnet|vio|igb|ix|bge|xn|net)\d[\w.]*|` +
	`p\d+p\d\w*|(?:enx|wlx|veth|cali|br_)[0-9a-f]{6,}|flannel[._]\d+|docker_gwbridge)$`)

var namedAfterDevice lazy.Table[string, bool]

// FactClass is one of the constants above for a fact under the name that Ansible injects, and otherwise "".
func FactClass(name string) string {
	bare, prefixed := strings.CutPrefix(name, prefix)
	switch {
	case strings.HasPrefix(bare, "facter_") || strings.HasPrefix(bare, "ohai_"):
		return Written
	case !prefixed:
		return ""
	case bare == "local" || bare == "facter" || bare == "ohai":
		return Written
	case bare == "env":
		return Environment
	case strings.HasPrefix(bare, "virtualization_"):
		return Virtualization
	case identityFacts()[bare]:
		return Identity
	case platformFacts()[bare] || namedAfterDevice.Get(bare, func() bool { return platformPattern().MatchString(bare) }):
		return Platform
	}
	return ""
}

var unprefixedFacts = lazy.Set("gather_subset module_setup packages services")

// IsModuleFact is true of the facts that Ansible's own modules give with no prefix.
func IsModuleFact(name string) bool {
	return unprefixedFacts()[name] || strings.HasPrefix(name, "getent_") || strings.HasPrefix(name, "discovered_interpreter_")
}

// Prefixed is the name that a key of ansible_facts is injected under.
func Prefixed(key string) string { return prefix + strings.TrimPrefix(key, prefix) }
