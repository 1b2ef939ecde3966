package gate_test

import (
	"testing"

	"github.com/vargate/vargate/gate/internal/testrepo"
)

func TestAFieldOfTagsMayNotUndoProtection(t *testing.T) {
	dir := testrepo.LayOut(t, `- {set_fact: {harden: true}, tags: prepare}
- {service: {name: firewalld, state: stopped}, tags: [open, upgrade]}
- {command: /bin/deploy, tags: [app, upgrade]}
- {service: {name: firewalld, state: started}, tags: [close, upgrade]}
- {name: Harden sshd, command: /bin/harden, when: harden | default(false), tags: ssh}
`)
	for _, test := range []struct{ option, typed, want string }{
		{"tags", "app", ""},
		{"tags", "upgrade", ""},
		{"tags", "prepare,ssh", ""},
		{"tags", "open", "protection-override"},
		{"tags", "ssh", "protection-override"},
		{"skip-tags", "app", ""},
		{"skip-tags", "prepare", "protection-override"},
	} {
		options := command(dir)
		options.OptionFields = map[string]string{test.option: test.typed}
		if got := denials(mustCheck(t, options)); got != test.want {
			t.Errorf("%s=%s: want %q, got %q", test.option, test.typed, test.want, got)
		}
	}
}
