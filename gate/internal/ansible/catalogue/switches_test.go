package catalogue

import (
	"strings"
	"testing"
)

func TestSwitchKeysAreReadTheRightWayRound(t *testing.T) {
	for want, names := range map[Meaning]string{
		Check: `auth_enabled ssl_verify require_tls login_required storage_encrypted run_as_non_root remove_node_ssl_verify one_off_ssl_verify lax_ssl_verify
			root_auth public_auth_enabled mock_ssl_verify disable_plaintext_auth disable_weak_tls disable_non_ssl deny_anonymous
			zero_trust_auth_enabled allow_all_require_auth reject_insecure deny_privileged block_anonymous_access reject_invalid_certs deny_empty_password
			insecure_port_disabled disable_unsafe_methods unsafe_methods_disabled`,
		Bypass: `anonymous_auth_enabled enable_guest_auth allow_plaintext_auth bypass_auth dont_verify_ssl do_not_verify_tls omit_ssl_check
			turn_off_auth ssl_verify_off tls_optional auth_not_required allow_non_ssl mock_auth csrf_exempt block_storage_insecure
			no_proxy_allow_anonymous trustServerCertificate trust_all_certs accept_invalid_certs allow_self_signed ignore_ssl_errors
			MYSQL_ALLOW_EMPTY_PASSWORD AllowNoPassword ALLOW_NONE_AUTHENTICATION allow_loading_unsigned_plugins
			unsafeSkipCAVerification insecure_skip_verify insecure_tls_disabled dangerously_disable_auth unsafe_auth_disabled
			unsafe_skip_server_cert_verification`,
		Privilege: `disable_password_authentication legacy_tls csi_block_privileged`,
		NoMeaning: `allow_empty_results ignore_errors ssl_offload secret_ref_optional allow_anonymous_usage_stats trust_proxy_headers power_off`,
	} {
		for name := range strings.FieldsSeq(names) {
			if got := SwitchKey(name); got != want {
				t.Errorf("%s: got %q, want %q", name, got, want)
			}
		}
	}
}
