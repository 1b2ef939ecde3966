package walk_test

import (
	"testing"

	"github.com/vargate/vargate/gate/internal/plan"
)

// Each play shows a variable that is made from another, and then changes that one in some way.
func TestAVariableFollowsWhatItIsMadeFrom(t *testing.T) {
	const play = "- hosts: web\n  vars: {outer: '{{ middle }}', middle: \"{{ inner | default('none') }}\"}\n  tasks:\n  - &show {debug: {msg: '{{ outer }}'}}\n"
	const role = "\n-- roles/r/tasks/main.yml --\n- debug: {msg: '{{ outer }}'}\n-- roles/r/defaults/main.yml --\ninner: role"
	for name, c := range map[string]struct{ tasks, want string }{
		"set_fact":     {"  - set_fact: {inner: set}\n  - *show", "set/2"},
		"task vars":    {"  - {<<: *show, vars: {inner: own}}\n  - *show", "own/2 none/2"},
		"block vars":   {"  - {block: [*show], vars: {inner: own}}\n  - *show", "own/2 none/2"},
		"loop":         {"  - {<<: *show, loop: [a, b], loop_control: {loop_var: inner}}\n  - *show", "a/2 b/2 none/2"},
		"role":         {"  - include_role: {name: r}\n  - *show" + role, "role/2 none/2"},
		"public role":  {"  - include_role: {name: r, public: true}\n  - *show" + role, "role/2 role/2"},
		"some hosts":   {"  - {set_fact: {inner: one}, when: inventory_hostname is match('web1')}\n  - *show\n  - *show", "one/1 none/1 one/1 none/1"},
		"earlier turn": {"  - {set_fact: {inner: '{{ outer }}+'}, loop: [1, 2]}\n  - *show", "none++/2"},
		"role name": {
			"  - {<<: *show, vars: &own {inner: '{{ role_name | default(1) }}'}}\n  - {include_role: {name: r}, vars: *own}" + role, "1/2 r/2",
		},
		"file of a role": {
			"  - block: [*show, include_role: {name: r}]\n    vars: {inner: \"{{ lookup('file', 'f') }}\"}" + role + "\n-- files/f --\nplay\n-- roles/r/files/f --\nrole", "play/2 role/2",
		},
	} {
		if got := messages(planOf(t, plan.Focus{Everything: true}, play+c.tasks)); got != "none/2 "+c.want {
			t.Errorf("%s: got %q, want none/2 %s", name, got, c.want)
		}
	}
}
