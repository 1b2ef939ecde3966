package gate_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/testrepo"
)

// warned is a repo, further arguments, and whether a rule should speak.
type warned struct {
	repo, args string
	want       bool
}

func wantWarnings(t *testing.T, rule string, env map[string]string, tests map[string]warned) {
	t.Helper()
	for name, test := range tests {
		options := command(testrepo.LayOut(t, test.repo), strings.Fields(test.args)...)
		maps.Copy(options.Env, env)
		if got := rulesOf(mustCheck(t, options)); strings.Contains(got, rule+"?") != test.want {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestWillFailSpeaksOnlyWhereItIsSure(t *testing.T) {
	const (
		reads = `debug: {msg: "{{ ticket }}"}`
		spec  = "- import_role: {name: app}\n-- roles/app/tasks/main.yml --\n- ping:\n-- roles/app/meta/argument_specs.yml --\n" +
			"argument_specs: {main: {options: {workers: {type: int, required: true}}}}"
	)
	wantWarnings(t, "will-fail", nil, map[string]warned{
		"undefined":           {"- " + reads, "", true},
		"in a template":       {"- template: {src: a.j2, dest: /a}\n-- a.j2 --\n{{ ticket }}", "", true},
		"in a condition":      {"- {ping: , when: ticket > 1}", "", true},
		"a wrong type":        {`- debug: {msg: "{{ workers + 1 }}"}`, "-e workers=2", true},
		"an assert":           {"- assert: {that: env == 'prod'}", "-e env=test", true},
		"a fail":              {"- {fail: , when: env == 'test'}", "-e env=test", true},
		"a missing argument":  {spec, "", true},
		"a wrong argument":    {spec, "-e workers=many", true},
		"a right argument":    {spec, "-e workers=2", false},
		"an assert that fits": {"- assert: {that: env == 'prod'}", "-e env=prod", false},
		"given":               {"- " + reads, "-e ticket=1", false},
		"set before":          {"- set_fact: {ticket: 1}\n- " + reads, "", false},
		"perhaps set before":  {"- {set_fact: {ticket: 1}, when: ansible_facts.system == 'Linux'}\n- " + reads, "", false},
		"on a fact":           {"- {" + reads + ", when: ansible_facts.system == 'SunOS'}", "", false},
		"ignored":             {"- {" + reads + ", ignore_errors: true}", "", false},
		"rescued":             {"- {block: [" + reads + "], rescue: [ping: ]}", "", false},
		"in a rescue":         {"- {block: [ping: ], rescue: [fail: ]}", "", false},
		"not selected":        {"- {" + reads + ", tags: never}", "", false},
		"after an end":        {"- {meta: end_host, when: ansible_facts.system == 'Linux'}\n- fail:", "", false},
		"only listed":         {"- " + reads, "--list-tasks", false},
		"started later":       {"- " + reads + "\n- {name: Later, ping: }", "--start-at-task Later", false},
		"from a module":       {"- mine:\n- " + reads + "\n-- library/mine.py --", "", false},
		"from a vars plugin":  {"- " + reads + "\n-- vars_plugins/mine.py --", "", false},
		"from a prompt":       {"- hosts: web\n  vars_prompt: [name: ticket]\n  tasks: [" + reads + "]", "", false},
		"from a sealed file":  {"- " + reads + "\n-- group_vars/web.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3031", "", false},
	})
}

func TestNoMatchSpeaksOnlyWhereItIsSure(t *testing.T) {
	const tagged = "- {ping: , tags: app}\n"
	wantWarnings(t, "no-match", nil, map[string]warned{
		"a tag":                {tagged, "-t ap", true},
		"a skipped tag":        {tagged, "--skip-tags ap", true},
		"a host":               {tagged, "-l web,dv", true},
		"an excluded host":     {tagged, "-l web,!dv", true},
		"names that are there": {tagged, "-l web*,!db -t app,always", false},
		"a tag in an include":  {"- {include_tasks: a.yml, tags: always}\n-- a.yml --\n" + tagged, "-t app", false},
		"a tag of other hosts": {"- hosts: db\n  tasks: [{ping: , tags: app}]\n- hosts: web", "-l web -t app", false},
		"a tag that is read":   {`- {ping: , when: "'app' in ansible_run_tags", tags: always}`, "-t app", false},
		"a callback plugin":    {tagged + "-- callback_plugins/tags.py --", "-t nginx", false},
		"a configured one":     {tagged + "-- ansible.cfg --\n[defaults]\ncallback_plugins = own\n-- own/tags.py --", "-t nginx", false},
	})
	wantWarnings(t, "no-match", map[string]string{"ANSIBLE_RUN_TAGS": "ap"}, map[string]warned{"in the environment": {tagged, "", true}})
}

func TestOptionOutranked(t *testing.T) {
	const repo = "- {ping: , become: true}\n-- group_vars/web.yml --\n{ansible_user: deploy, ansible_connection: ssh, ansible_become_user: app}"
	wantWarnings(t, "option-outranked", nil, map[string]warned{
		"-u": {repo, "-u root", true}, "-c": {repo, "-c paramiko", true}, "--become-user": {repo, "--become-user root", true},
		"the same value": {repo, "-u deploy", false}, "no variable": {"- ping:", "-u root", false},
	})
	wantWarnings(t, "option-outranked", map[string]string{"ANSIBLE_REMOTE_USER": "root"}, map[string]warned{"in the environment": {repo, "", true}})
}
