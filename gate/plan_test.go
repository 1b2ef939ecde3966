package gate_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

// probed has the hosts of each step named probe, with a "?" after those that only may take it, and a "~" where its values may differ.
func probed(t *testing.T, archive string, args ...string) string {
	t.Helper()
	made, err := gate.Plan(t.Context(), command(testrepo.LayOut(t, archive), args...))
	if err != nil {
		t.Fatal(err)
	}
	var steps []string
	for _, step := range made.Steps {
		if step.Name == "probe" {
			steps = append(steps, strings.Join(made.HostSets[step.HostSet], ",")+map[bool]string{false: "?"}[step.Sure]+strings.Repeat("~", len(step.Doubts)))
		}
	}
	return strings.ReplaceAll(strings.Join(steps, " "), ".example.com", "")
}

func TestCandidatesOfAPatternAreNotSure(t *testing.T) {
	const site = `- hosts: web
  tasks:
    - group_by: {key: "os_{{ ansible_facts.system }}"}
    - {group_by: {key: picked, parents: above}, when: "ansible_facts.system == 'Linux'"}
    - {add_host: {name: new1}, when: "ansible_facts.system == 'Linux'"}
- {hosts: %q, tasks: [{name: probe, debug: {}}]}
-- nested.ini --
[top:children]
left
right
[left:children]
a
[right:children]
b
[a]
a1
[b]
b1
`
	for pattern, want := range map[string]string{
		"web[0]": "web1", "top": "a1,b1", "top[0]": "a1,b1?", "db*": "db1", "db,new1": "db1 new1?",
		"picked[0]": "web1,web2?", "pick*": "web1,web2?", "above": "web1,web2?", "web:!above": "web1,web2?",
		"os_Linux[0]": "web1,web2?", "db,os_*": "web1,web2? db1", "web,os_*": "web1,web2", "web:!os_*": "web1,web2?", "db:&os_*": "",
	} {
		if got := probed(t, fmt.Sprintf(site, pattern), "-i", "nested.ini"); got != want {
			t.Errorf("%s: got %q, want %q", pattern, got, want)
		}
	}
	if got := probed(t, fmt.Sprintf(site, "top"), "-i", "nested.ini", "--limit", "top[0]"); got != "a1,b1?" {
		t.Errorf("with a subscript in --limit: got %q", got)
	}
}

func TestPlanSaysWhereValuesMayDiffer(t *testing.T) {
	for message, want := range map[string]string{
		"['a'] | union(['b'])": "db1~", "['a'] | union(['b']) | join": "db1~", "['a'] | union(['b']) | sort": "db1",
		"ansible_play_hosts": "db1~", "ansible_play_batch": "db1",
	} {
		site := fmt.Sprintf(`- hosts: db
  tasks:
    - {add_host: {name: new1}, when: "ansible_facts.system == 'Linux'"}
    - {name: probe, debug: {msg: "{{ %s }}"}}
`, message)
		if got := probed(t, site); got != want {
			t.Errorf("%s: got %q, want %q", message, got, want)
		}
	}
}

func TestAStepAfterACheckThatARescueTakesIsNotSure(t *testing.T) {
	for before, want := range map[string]string{
		`assert: {that: "ansible_facts.system == 'Linux'"}`:   "web1,web2?",
		`{fail: {}, when: "ansible_facts.system == 'Linux'"}`: "web1,web2?",
		`assert: {that: true}`:                                "web1,web2",
		`command: "true"`:                                     "web1,web2",
	} {
		if got := probed(t, "- {block: ["+before+", {name: probe, debug: {}}], rescue: [meta: noop]}\n"); got != want {
			t.Errorf("after %s: got %q, want %q", before, got, want)
		}
	}
}

func TestWhatOnlyAFailureBringsIsNoChange(t *testing.T) {
	const rescued = "- {block: [command: ls, set_fact: {ok: true}], rescue: [meta: noop]}\n"
	for site, want := range map[string]string{
		rescued + `- {name: probe, command: "echo {{ v }}", when: ok is not defined}`:                                                       "",
		rescued + "- {meta: end_host, when: ok is not defined}\n- {name: probe, command: 'echo {{ v }}'}":                                   "probe",
		"- {block: [command: ls, {meta: end_host, when: ansible_local.a}], always: [meta: noop]}\n- {name: probe, command: 'echo {{ v }}'}": "probe",
		`- hosts: web
  tasks:
    - {block: [command: ls, set_fact: {ok: true}], rescue: [meta: noop]}
    - {group_by: {key: broken}, when: ok is not defined}
- hosts: web:!broken
  tasks: [{name: probe, command: "echo {{ v }}"}]`: "probe",
		`- hosts: web
  tasks:
    - {block: [command: ls, set_fact: {ok: true}], rescue: [meta: noop]}
    - {command: ls, notify: probe}
    - {meta: flush_handlers, when: ok is not defined}
  handlers: [{name: probe, command: "echo {{ v }}"}]`: "probe",
		`- hosts: web
  tasks:
    - {block: [command: ls, set_fact: {ok: true}], rescue: [meta: noop]}
    - {command: ls, when: ok is not defined, changed_when: true, notify: probe}
    - {command: ls, when: ansible_os_family == 'Debian', notify: probe}
  handlers: [{name: probe, command: "echo {{ v }}"}]`: "probe",
	} {
		var changed []string
		for _, change := range mustCheck(t, command(testrepo.LayOut(t, site+"\n"), "-e", "v=a")).Changes.Changes {
			changed = append(changed, change.Name)
		}
		if got := strings.Join(changed, " "); got != want {
			t.Errorf("got %q, want %q for\n%s", got, want, site)
		}
	}
}

func TestAPublicRoleIsForgottenInTheNextBatch(t *testing.T) {
	dir := testrepo.LayOut(t, `
- hosts: web
  serial: 1
  tasks: [debug: {msg: "{{ a | default('unset') }}"}, include_role: {name: late, public: true}]
-- roles/late/vars/main.yml --
a: set`)
	p, err := gate.ExactPlan(command(dir))
	if err != nil {
		t.Fatal(err)
	}
	var messages []string
	for step := range p.Described() {
		if step.Task != nil && step.Task.Module == "debug" {
			messages = append(messages, step.Arg("msg").Value.Str())
		}
	}
	if !slices.Equal(messages, []string{"unset", "unset"}) {
		t.Errorf("got %q", messages)
	}
}

// playForAFoundHost ends where the tasks go, in a play for a host that only a run can name.
const playForAFoundHost = `
- hosts: web
  tasks: [{command: find-primary, register: found}, add_host: {name: "{{ found.stdout }}", groups: primary}]
- hosts: primary`

func TestShellSyntaxInTheBoxAddsNoChanges(t *testing.T) {
	options := command(testrepo.LayOut(t, playForAFoundHost+`
  tasks: [debug: {msg: "{{ v }}"}]`))
	options.Box = "v=a;b"
	if changes := mustCheck(t, options).Changes; len(changes.Changes) != 1 || len(changes.HostSets[0]) != 1 {
		t.Errorf("got %+v", changes)
	}
}

func TestAHostThatOnlyARunNamesMayBeAListedOne(t *testing.T) {
	options := command(testrepo.LayOut(t, playForAFoundHost+`
  tasks: [shell: "{{ backup | default('true') }}"]
-- group_vars/db.yml --
backup: dump {{ v }}`))
	for box, want := range map[string]string{"v=a;id": "shell-injection", "v=a": "unknown-variable?"} {
		if options.Box = box; rulesOf(mustCheck(t, options)) != want {
			t.Errorf("%s: got %q", box, rulesOf(mustCheck(t, options)))
		}
	}
}
