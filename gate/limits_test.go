package gate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

// series joins format for each i from 1 to count, with i and i-1 as its arguments.
func series(count int, format string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		text.WriteString(strings.NewReplacer("N", fmt.Sprint(i), "M", fmt.Sprint(i-1)).Replace(format))
	}
	return text.String()
}

const (
	readsLast = "- shell: echo {{ v }} {{ last }}\n-- group_vars/all.yml --\n"
	sendsFile = "- template: {src: a.j2, dest: /a}\n-- templates/a.j2 --\n{{ lookup('env', 'A' ~ v) }}"
)

func TestLimits(t *testing.T) {
	for _, test := range []struct{ name, repo, limit string }{
		{"large file", readsLast + "last: " + strings.Repeat("x", 17<<20), "file size"},
		{"deep YAML", readsLast + "last: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), "nesting"},
		{"deep Jinja", readsLast + `last: "{{ ` + strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000) + ` }}"`, "nesting"},
		{"aliases", readsLast + "a0: &a0 [x]\n" + series(40, "aN: &aN [*aM, *aM]\n"), "document size"},
		{"host range", "- ping:\n-- hosts.ini --\nweb[0:999][0:999][0:999]\n", "host range"},
		{"include cycle", "- include_tasks: a.yml\n-- a.yml --\n- include_tasks: a.yml\n", "include depth"},
		{"import cycle", "- import_tasks: a.yml\n-- a.yml --\n- import_tasks: a.yml\n- import_tasks: a.yml\n", "include depth"},
		{"playbook cycle", "- import_playbook: site.yml\n- import_playbook: site.yml\n", "include depth"},
		{"role cycle", "- import_role: {name: a}\n-- roles/a/meta/main.yml --\ndependencies: [a, a]\n", "include depth"},
		{"roles that double", "- import_role: {name: r40}\n-- roles/r0/vars/main.yml --\na: 1\n" +
			series(40, "-- roles/rN/meta/main.yml --\ndependencies: [rM, rM]\n"), "run size"},
		{"includes that double", "- include_tasks: t40.yml\n-- t0.yml --\n" + series(40, "-- tN.yml --\n- include_tasks: tM.yml\n- include_tasks: tM.yml\n"), "run size"},
		{"loops in loops", "- {include_tasks: a.yml, loop: '{{ range(9999) }}'}\n-- a.yml --\n- {shell: 'echo {{ v }}', loop: '{{ range(9999) }}'}\n", "run size"},
		{"long chain", readsLast + "a0: 1\n" + series(20000, "aN: '{{ aM }}'\n") + "last: '{{ a20000 }}'\n", "variable depth"},
		{"lists that double", readsLast + "a0: [1]\n" + series(60, "aN: ['{{ aM }}', '{{ aM }}']\n") + "last: '{{ a60 }}'\n", "document size"},
		{"text that doubles", readsLast + "a0: x\n" + series(60, "aN: '{{ aM }}{{ aM }}'\n") + "last: '{{ a60 }}'\n", "template"},
		{"a fact that doubles", "- set_fact: {a: '{{ [a | default(1)] * 2 }}'}\n  loop: '{{ range(60) }}'\n", "limit"},
		{"variables that all need each other", readsLast + series(30, "aN: '"+series(30, "{{ aN }}")+"'\n") + "last: '{{ a1 }}'\n", "template steps"},
		{"long loops in a row", series(30, "- {shell: 'echo {{ v }} {{ item }}', loop: '{{ range(9999) }}'}\n"), "run size"},
		{"long loop", sendsFile + "{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "template steps"},
		{"much output", sendsFile + "{{ 'x' * 999999999 }}", "template output"},
		{"many long loops", "- set_fact: {a: '{% for a in range(999) %}{% for b in range(item, item + 99) %}{% endfor %}{% endfor %}'}\n  loop: '{{ range(9999) }}'\n", "template steps"},
		{"template includes itself", sendsFile + "{% include 'a.j2' %}", "limit"},
		{"template looks itself up", sendsFile + "{{ lookup('template', 'a.j2') }}{{ lookup('template', 'a.j2') }}", "variable depth"},
		{"slow policy", "- debug: {var: v}\n-- .vargate.yml --\npolicies: [policy]\n-- policy/slow.rego --\npackage vargate.slow\n\n" +
			"deny contains \"x\" if {\n\tsome a in numbers.range(1, 9999)\n\tsome b in numbers.range(1, 9999)\n\ta + b == 0\n}\n", "policy work"},
	} {
		t.Run(test.name, func(t *testing.T) {
			_, err := gate.Check(t.Context(), command(testrepo.LayOut(t, test.repo), "-e", "v=1"))
			if err == nil || !strings.Contains(err.Error(), test.limit) || !strings.Contains(err.Error(), " limit") {
				t.Errorf("got %v, want the %s limit", err, test.limit)
			}
		})
	}
}

func TestAListThatNestedLoopsFillFromResultsIsJudged(t *testing.T) {
	const gathering = `- {uri: {url: "https://api.example.com/sites"}, register: sites}
- {include_tasks: site_tasks.yml, loop: "{{ sites.json }}", loop_control: {loop_var: site}}
- {TASK, loop: "{{ ports }}"}
-- site_tasks.yml --
- {include_tasks: rack.yml, loop: "{{ site.racks | default([]) }}", loop_control: {loop_var: rack}}
- {include_tasks: rack.yml, loop: "{{ site.spares | default([]) }}", loop_control: {loop_var: rack}}
-- rack.yml --
- {uri: {url: "https://api.example.com/ports"}, register: found}
- set_fact:
    ports: >-
      {{ ports | default([]) + [{'id': item.id | default(rack.id), 'mode': item.mode | default(MODE), 'peer': item.peer if item.up else site.peer | default(none)}] }}
  loop: "{{ found.json.ports | default([]) }}"
- set_fact: {live: "{{ ports | selectattr('mode', 'in', rack.modes | default([])) | map(attribute='peer') | list }}"}
- set_fact: {ports: "{{ ports + [{'id': item, 'mode': 'peer', 'peer': live | first | default(item)}] }}"}
  loop: "{{ live }}"
`
	for _, test := range []struct{ mode, task, box, want string }{
		{"'auto'", `shell: "echo {{ item.mode }} {{ v }}"`, "v=fast", ""},
		{"v", `shell: "echo {{ item.mode }}"`, "v=fast", ""},
		{"v", `shell: "echo {{ item.mode }}"`, "v='a;id'", "shell-injection"},
		{"'https://' ~ v ~ '/a'", `debug: {var: item.id}`, "v=other", ""},
		{"'https://' ~ v ~ '/a'", `shell: "fetch {{ item.mode }}"`, "v=other", "source-override"},
		{"ansible_local.mode", `shell: "echo {{ item.mode }}", delegate_to: localhost`, "v=1", "fact-reaches-controller"},
	} {
		options := command(testrepo.LayOut(t, strings.NewReplacer("MODE", test.mode, "TASK", test.task).Replace(gathering)))
		options.Box = test.box
		if got := denials(mustCheck(t, options)); !strings.Contains(got, test.want) || test.want == "" && got != "" {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}

func TestCyclesEnd(t *testing.T) {
	for _, test := range []struct{ name, repo string }{
		{"variables", readsLast + series(5, "aN: '"+series(5, "{{ aN }}")+"'\n") + "last: '{{ a1 }}'\n"},
		{"keys of a map", readsLast + "m:\n  k0: 1\n" + series(60, "  kN: '{{ m.kM }}'\n") + "last: '{{ m.k60 }}'\n"},
		{"hosts", readsLast + "last: \"{{ hostvars['web1.example.com'].last }}{{ hostvars['web2.example.com'].last }}\"\n"},
		{"vars", readsLast + "last: \"{{ lookup('vars', 'last') }}{{ vars['last'] }}\"\n"},
		{"guessed files", "- include_tasks: 't/{{ ansible_os_family }}'\n" + series(30, "-- t/N.yml --\n- include_tasks: '{{ ansible_distribution }}'\n- shell: echo {{ v }}\n")},
		{"handlers", "- hosts: web\n  tasks: [{command: a, notify: a}]\n  handlers: [{name: a, command: a, notify: b}, {name: b, shell: 'b {{ v }}', notify: a}]\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := rulesOf(mustCheck(t, command(testrepo.LayOut(t, test.repo), "-e", "v=a;id"))); !strings.Contains(got, "shell-injection") {
				t.Errorf("got %q, and the shell task was not seen", got)
			}
		})
	}
}

func TestSpecialFilesAreRefused(t *testing.T) {
	const repo = "- hosts: web\n  vars_files: [a.yml]\n  roles: [r]\n  tasks: [{include_tasks: b.yml}, {include_vars: c.yml}]\n-- roles/r/meta/main.yml --\n"
	makers := map[string]func(path string) error{
		"FIFO":   func(path string) error { return syscall.Mkfifo(path, 0o600) },
		"device": func(path string) error { return os.Symlink("/dev/zero", path) },
	}
	for kind, create := range makers {
		for _, name := range []string{
			"site.yml", "hosts.ini", "over.yml", "a.yml", "b.yml", "c.yml", "group_vars/all.yml", "roles/r/tasks/main.yml", "ansible.cfg", ".vargate.yml",
		} {
			t.Run(kind+"/"+name, func(t *testing.T) {
				dir := testrepo.LayOut(t, repo+"-- over.yml --\nv: 1\n")
				path := filepath.Join(dir, name)
				_ = os.Remove(path)
				if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || create(path) != nil {
					t.Fatal("cannot make the file")
				}
				if _, err := gate.Check(t.Context(), command(dir, "-e", "@over.yml")); err == nil || !strings.Contains(err.Error(), name) {
					t.Errorf("got %v, want an error that names the file", err)
				}
			})
		}
	}
}

func TestSymlinkCycleIsRefused(t *testing.T) {
	dir := testrepo.LayOut(t, "- import_role: {name: r}\n-- roles/r/vars/main/a.yml --\na: 1\n")
	if err := os.Symlink(".", dir+"/roles/r/vars/main/again"); err != nil {
		t.Fatal(err)
	}
	if _, err := gate.Check(t.Context(), command(dir)); err == nil || !strings.Contains(err.Error(), "symlink") {
		t.Errorf("got %v", err)
	}
}
