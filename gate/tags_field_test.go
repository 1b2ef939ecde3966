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

func TestTagsThatLeaveOutWhatCannotBePlanned(t *testing.T) {
	dir := testrepo.LayOut(t, `- {service: {name: firewalld, state: stopped}, tags: open}
- {command: /bin/deploy, tags: app}
- {include_role: {name: broken}, tags: other}
- {service: {name: firewalld, state: started}, tags: close}
-- roles/broken/defaults/main.yml --
a: [
`)
	for typed, want := range map[string]string{"open": "protection-override", "app": ""} {
		options := command(dir)
		options.OptionFields = map[string]string{"tags": typed}
		if got := rulesOf(mustCheck(t, options)); got != want {
			t.Errorf("tags=%s: want %q, got %q", typed, want, got)
		}
	}
	if got := rulesOf(mustCheck(t, command(dir, "--skip-tags", "other,close"))); got != "protection-override?" {
		t.Errorf("--skip-tags: got %q", got)
	}
}

func TestAFieldMayNotSkipACheckThatIsTaggedAlways(t *testing.T) {
	dir := testrepo.LayOut(t, `- {assert: {that: ansible_facts.system == 'Linux'}, tags: [always, guard]}
- {assert: {that: ansible_facts.memtotal_mb > 512}, tags: memory}
- {fail: , when: false, tags: [always, idle]}
- {import_role: {name: db}, tags: db}
- {command: /bin/deploy, tags: app}
-- roles/db/tasks/main.yml --
- {assert: {that: ansible_facts.memtotal_mb > 512}, tags: [always, sizing]}
- command: /bin/migrate
`)
	const denied = "protection-override"
	for typed, want := range map[string]string{"guard": denied, "always": denied, "sizing": denied, "memory": "", "idle": "", "db": "", "app": ""} {
		options := command(dir)
		options.OptionFields = map[string]string{"skip-tags": typed}
		if got := denials(mustCheck(t, options)); got != want {
			t.Errorf("skip-tags=%s: want %q, got %q", typed, want, got)
		}
	}
	if got := rulesOf(mustCheck(t, command(dir, "--skip-tags", "guard"))); got != "" {
		t.Errorf("--skip-tags: got %q", got)
	}
}

func TestAFieldMayNotSkipOneOfSeveralCallsOfProtectiveWork(t *testing.T) {
	dir := testrepo.LayOut(t, `- hosts: web
  roles: [{role: block, number: 23}, {role: cache, tags: cache}, shop]
  tasks:
    - {import_role: {name: block}, vars: {number: 25}, tags: mail}
- hosts: db
  roles: [{role: block, number: 21, tags: db}]
-- roles/block/tasks/main.yml --
- ufw: {rule: deny, port: "{{ number }}"}
-- roles/base/tasks/main.yml --
- ufw: {state: enabled}
-- roles/cache/meta/main.yml --
dependencies: [base]
-- roles/shop/meta/main.yml --
dependencies: [base]
`)
	// Where cache is skipped, shop brings in the role that both depend on.
	for typed, want := range map[string]string{"mail": "protection-override", "db": "protection-override", "cache": ""} {
		options := command(dir)
		options.OptionFields = map[string]string{"skip-tags": typed}
		if got := denials(mustCheck(t, options)); got != want {
			t.Errorf("skip-tags=%s: want %q, got %q", typed, want, got)
		}
	}
}
