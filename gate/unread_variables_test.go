package gate_test

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/testrepo"
)

func TestUnreadVariablesMayHandAnOverrideOn(t *testing.T) {
	const (
		tasks     = "- debug: {msg: '{{ note | default(1) }}'}\n"
		encrypted = tasks + "-- group_vars/web.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3031"
		dynamic   = tasks + "-- hosts.aws_ec2.yml --\nplugin: amazon.aws.aws_ec2"
	)
	for _, test := range []struct{ repo, pair, want string }{
		{encrypted, "note='two words'", ""},
		{encrypted, "note='a;b'", "unvetted-text"},
		{encrypted, "version=1.2.3", ""},
		{encrypted, "jump=other.example.net", "source-override"},
		{encrypted, "other='two words'", "unvetted-text"},
		{dynamic, "note='a;b'", ""},
		{dynamic, "jump=other.example.net", "source-override"},
		{tasks, "jump=other.example.net", ""},
	} {
		options := command(testrepo.LayOut(t, test.repo))
		if test.repo == dynamic {
			options.Args[1] = "hosts.aws_ec2.yml"
		}
		plain := options
		plain.Args = append([]string{"-e", test.pair}, options.Args...)
		if got := rulesOf(mustCheck(t, plain)); got != "unresolved?" && got != "unknown-variable? unresolved?" && got != "unknown-variable?" {
			t.Errorf("%s from the command: got %q", test.pair, got)
		}
		options.Box = test.pair
		if got := denials(mustCheck(t, options)); got != test.want {
			t.Errorf("%s from the box: want %q, got %q", test.pair, test.want, got)
		}
	}
}

func TestADynamicInventoryMaySetWhatTheRepoDoesNot(t *testing.T) {
	const partial = "\n-- os/debian.yml --\n- shell: echo {{ v }}"
	for task, want := range map[string]string{
		`{shell: "echo {{ v }}", when: "tags.role | default('') == 'db'"}`:                                                                                                   "shell-injection",
		`{shell: "echo {{ v }}", loop: "{{ volumes | default([]) }}"}`:                                                                                                       "shell-injection",
		`shell: "echo {{ v if spot is defined else 'none' }}"`:                                                                                                               "shell-injection",
		`{include_tasks: "{{ item }}", with_first_found: [{files: ["os/{{ os }}.yml"], skip: true}]}` + partial:                                                              "shell-injection",
		`{shell: "echo {{ v }}", when: "spot | default(true) and 1 > 2"}`:                                                                                                    "",
		"{ping: , loop: '{{ volumes | default([]) }}', register: r}\n- {shell: 'echo {{ v }}', when: r.results | length > 0}":                                                "shell-injection",
		"{ping: , loop: '{{ volumes | default([]) }}', register: r}\n- {ufw: {state: enabled}, when: [r.results | length > 0, ansible_local.on]}\n- debug: {msg: '{{ v }}'}": "",
		`{shell: "echo {{ v }}", when: rebuild, vars: {rebuild: false}}`:                                                                                                     "",
	} {
		options := command(testrepo.LayOut(t, "- "+task+"\n-- hosts.aws_ec2.yml --\nplugin: amazon.aws.aws_ec2"))
		options.Args[1], options.Box = "hosts.aws_ec2.yml", "v=a;b"
		if got := denials(mustCheck(t, options)); got != want {
			t.Errorf("%s: want %q, got %q", task, want, got)
		}
	}
}

func TestAPluginMayHandAnOverrideOn(t *testing.T) {
	const (
		tasks      = "- debug: {msg: '{{ note | default(1) }}'}\n"
		collection = "-- collections/ansible_collections/acme/tools/plugins/action/mine.py --"
	)
	for repo, handsOn := range map[string]bool{
		"-- vars_plugins/mine.py --": true,
		"-- ansible.cfg --\n[defaults]\nvars_plugins = lib\n-- lib/mine.py --":                                  true,
		"-- ansible.cfg --\n[defaults]\nvars_plugins_enabled = host_group_vars,acme.tools.mine":                 true,
		"- mine:\n-- action_plugins/mine.py --":                                                                 true,
		"- mine:\n-- ansible.cfg --\n[defaults]\naction_plugins = lib\n-- lib/mine.py --":                       true,
		"- import_role: {name: a}\n-- roles/a/tasks/main.yml --\n- mine:\n-- roles/a/action_plugins/mine.py --": true,
		"- acme.tools.mine:\n" + collection:                                                                     true,
		"- acme.other.mine:\n" + collection:                                                                     false,
		"- {mine: , tags: never}\n-- action_plugins/mine.py --":                                                 false,
		"- mine:\n-- library/mine.py --":                                                                        false,
	} {
		dir := testrepo.LayOut(t, tasks+repo)
		for box, risky := range map[string]bool{"note='a;b'": true, "other='two words'": true, "note='two words'": false, "other=1.2.3": false} {
			options := command(dir)
			options.Box = box
			if got := denials(mustCheck(t, options)); (got == "unvetted-text") != (handsOn && risky) {
				t.Errorf("%s\nwith %s: got %q", repo, box, got)
			}
		}
	}
	if got := rulesOf(mustCheck(t, command(testrepo.LayOut(t, tasks+"-- vars_plugins/mine.py --"), "-e", "note='a;b'"))); got != "" {
		t.Errorf("from the command: got %q", got)
	}
}

func TestWhatIsOutOfSightMayOpenATask(t *testing.T) {
	const (
		sink    = "- debug: {msg: '{{ v }}'}\n- {shell: 'echo {{ v }}', when: wanted | default(false)}\n"
		off     = "-- group_vars/all.yml --\nwanted: false\n"
		dynamic = "-- cloud.aws_ec2.yml --\nplugin: amazon.aws.aws_ec2"
	)
	for _, test := range []struct{ repo, option, want string }{
		{sink + off + dynamic, "--inventory=cloud.aws_ec2.yml", "shell-injection"},
		{sink + off, "--diff", ""},
		{"- acme.cloud.detect:\n" + sink, "--diff", "shell-injection"},
		{"- acme.cloud.detect:\n" + sink + off, "--diff", "shell-injection"},
		{"- detect:\n" + sink + "-- library/detect.py --\nexit_json(changed=False)", "--diff", ""},
		{"- set_fact: {wanted: false}\n" + strings.Replace(sink, "false", "true", 1), "--step", "shell-injection"},
		{"- set_fact: {wanted: false}\n" + strings.Replace(sink, "false", "true", 1), "--diff", ""},
	} {
		options := command(testrepo.LayOut(t, test.repo), test.option)
		options.Box = "v=a;b"
		if got := denials(mustCheck(t, options)); got != test.want {
			t.Errorf("with %s: want %q, got %q in\n%s", test.option, test.want, got, test.repo)
		}
	}
}
