package gate_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

// ingredient is one way for a run to use files. In each of its texts, ID stands for a name of its own,
// HERE for the folder of the role or playbook that holds the task, and PLAY for the playbook's.
type ingredient struct {
	task string
	// files are all used. One that ends in a slash is a folder that is used whole.
	files map[string]string
	// config is a line of ansible.cfg, and variable the same setting in the environment.
	config, variable string
}

type files = map[string]string

var ingredients = []ingredient{
	{task: "copy: {src: ID.txt, dest: /a}", files: files{"HERE/files/ID.txt": ""}},
	{task: "copy: {src: ID, dest: /a}", files: files{"HERE/files/ID/": ""}},
	{task: "copy: {src: ID/, dest: /a}", files: files{"PLAY/ID/": ""}},
	{task: `{copy: {src: "{{ item }}", dest: /a}, loop: [ID-a, ID-b]}`, files: files{"HERE/files/ID-a": "", "PLAY/ID-b/": ""}},
	{task: `copy: {src: "{{ playbook_dir }}/ID", dest: /a}`, files: files{"PLAY/ID/": ""}},
	{task: `copy: {src: "ID-{{ ansible_facts.os_family }}", dest: /a}`, files: files{"HERE/files/ID-Debian": "", "HERE/files/ID-RedHat": ""}},
	{task: `{copy: {src: "{{ item }}", dest: /a}, with_fileglob: ["ID/*"]}`, files: files{"HERE/files/ID/a": "", "HERE/files/ID/b": ""}},
	{task: "ansible.posix.synchronize: {src: ID/, dest: /a}", files: files{"PLAY/ID/": ""}},
	{task: "assemble: {src: ID, dest: /a, remote_src: false}", files: files{"PLAY/ID/": ""}},
	{task: "unarchive: {src: ID.tar, dest: /a}", files: files{"HERE/files/ID.tar": ""}},
	{task: "script: ID.sh --now", files: files{"HERE/files/ID.sh": ""}},
	{task: "template: {src: ID.j2, dest: /a}", files: files{"HERE/templates/ID.j2": "{% include 'ID-part.j2' %}", "HERE/templates/ID-part.j2": ""}},
	{task: `debug: {msg: "{{ lookup('file', 'ID') }}"}`, files: files{"HERE/files/ID": ""}},
	{task: `debug: {msg: "{{ lookup('file', 'ID/' ~ ansible_facts.hostname) }}"}`, files: files{"HERE/files/ID/web1": ""}},
	{task: `debug: {msg: "{{ lookup('template', 'ID.j2') }}"}`, files: files{"HERE/templates/ID.j2": ""}},
	{task: `debug: {msg: "{{ lookup('ini', 'a', section='s', file='ID.ini') }}"}`, files: files{"HERE/files/ID.ini": "[s]\na = 1"}},
	{task: `debug: {msg: "{{ lookup('csvfile', 'a file=ID.csv delimiter=,') }}"}`, files: files{"HERE/files/ID.csv": "a,1"}},
	{task: `{slurp: {src: "{{ playbook_dir }}/ID"}, delegate_to: localhost}`, files: files{"PLAY/ID": ""}},
	{task: `{find: {paths: "{{ playbook_dir }}/ID", recurse: true, hidden: true}, delegate_to: localhost}`, files: files{"PLAY/ID/": ""}},
	{task: `{find: {paths: "ID-a,ID-b", patterns: "*.j2,*.conf"}, connection: local}`, files: files{"PLAY/ID-a/x.j2": "", "PLAY/ID-b/y.conf": ""}},
	{task: "ping:", files: files{"PLAY/host_vars/web1/ID.yml": `ansible_ssh_extra_args: "{{ lookup('file', 'ID') }}"`, "PLAY/files/ID": ""}},
	{task: "include_vars: ID.yml", files: files{"HERE/vars/ID.yml": "ID: 1"}},
	{task: "include_role: {name: ID}", files: files{
		"PLAY/roles/ID/tasks/main.yml": "- ping:", "PLAY/roles/ID/defaults/main.yml": "a: 1", "PLAY/roles/ID/meta/main.yml": "dependencies: []",
		"PLAY/roles/ID/handlers/main.yml": "- ping:", "PLAY/roles/ID/filter_plugins/": "",
	}},
	{task: "ID: {}", files: files{"HERE/library/ID.py": "", "HERE/module_utils/ID/": ""}},
	{task: "ID: {}", files: files{"ID-modules/ID.py": ""}, config: "library = ID-modules", variable: "ANSIBLE_LIBRARY=ID-modules"},
	{task: `debug: {msg: "{{ 1 | ID }}"}`, files: files{"ID-filters/": ""}, config: "filter_plugins = ID-filters", variable: "ANSIBLE_FILTER_PLUGINS=ID-filters"},
	{task: "ping:", files: files{"ID-callbacks/": ""}, config: "callback_plugins = ID-callbacks", variable: "ANSIBLE_CALLBACK_PLUGINS=ID-callbacks"},
	{task: "acme.ID.tool: {}", files: files{"PLAY/collections/ansible_collections/acme/ID/plugins/modules/": ""}},
	{
		task: "acme.ID.tool: {}", files: files{"ID-own/ansible_collections/acme/ID/plugins/action/": "", "ID-own/ansible_collections/acme/ID/meta/runtime.yml": "{}"},
		config: "collections_path = ID-own", variable: "ANSIBLE_COLLECTIONS_PATH=ID-own",
	},
	{task: "ping:", files: files{"ID.ssh": ""}, variable: "ANSIBLE_SSH_ARGS=-F ID.ssh"},
	{task: "ping:", files: files{"PLAY/group_vars/web/ID.yml": "ID: 1", "PLAY/host_vars/web1/ID.yml": "ID: 2"}},
}

// runSettings has a value for each, and another.
var runSettings = map[string][2]string{
	"ANSIBLE_REMOTE_USER": {"deploy", "root"}, "ANSIBLE_REMOTE_PORT": {"22", "2222"}, "ANSIBLE_TRANSPORT": {"paramiko", "psrp"},
	"ANSIBLE_BECOME": {"true", "false"}, "ANSIBLE_BECOME_USER": {"app", "root"}, "ANSIBLE_BECOME_METHOD": {"su", "doas"},
	"ANSIBLE_HOST_KEY_CHECKING": {"true", "false"}, "ANSIBLE_SSH_COMMON_ARGS": {"-J east", "-J west"}, "ANSIBLE_SSH_EXECUTABLE": {"ssh", "/opt/ssh"},
	"ANSIBLE_PYTHON_INTERPRETER": {"/usr/bin/python3", "/opt/python"}, "ANSIBLE_EXECUTABLE": {"/bin/sh", "/bin/bash"},
	"ANSIBLE_SKIP_TAGS": {"slow", "slower"}, "ANSIBLE_HASH_BEHAVIOUR": {"merge", "replace"}, "ANSIBLE_STRATEGY": {"free", "linear"},
}

// generatedRun is a repo with a command, and all that it uses.
type generatedRun struct {
	gate.Options
	// used has paths from the repo's root, and folders those of which every file is used.
	used, folders, settings []string
}

func generateRun(t *testing.T, seed int) generatedRun {
	random := rand.New(rand.NewPCG(uint64(seed), 15))
	play := []string{".", "playbooks"}[random.IntN(2)]
	run := generatedRun{Options: gate.Options{Dir: filepath.Join(t.TempDir(), "repo"), Env: map[string]string{"HOME": t.TempDir()}}}
	all := files{"ansible.cfg": "[defaults]\n", play + "/site.yml": "- hosts: web\n  tasks:\n"}
	// The seed gives the first ingredient, so that every one has its turn.
	for n, i := range slices.Compact(append([]int{seed % len(ingredients)}, random.Perm(len(ingredients))[:3]...)) {
		part, id, here := ingredients[i], fmt.Sprintf("part%d", n), play
		task := strings.ReplaceAll(part.task, "ID", id)
		switch random.IntN(3) {
		case 0:
			here = play + "/roles/in_" + id
			all[here+"/tasks/main.yml"], task = "- "+task, "import_role: {name: in_"+id+"}"
		case 1:
			all[play+"/in_"+id+".yml"], task = "- "+task, "{include_tasks: in_"+id+".yml, when: ansible_facts.system == 'Linux'}"
		}
		fill := strings.NewReplacer("ID", id, "HERE", here, "PLAY", play).Replace
		if name, text, isSetting := strings.Cut(fill(part.variable), "="); isSetting {
			key, _, _ := strings.Cut(part.config, " ")
			if run.Env[name] != "" || key != "" && strings.Contains(all["ansible.cfg"], key) {
				continue
			}
			if key == "" || random.IntN(2) == 0 {
				run.Env[name] = text
			} else {
				all["ansible.cfg"] += fill(part.config) + "\n"
			}
		}
		all[play+"/site.yml"] += "    - " + task + "\n"
		for name, content := range part.files {
			if name = fill(name); strings.HasSuffix(name, "/") {
				run.folders, all[name+"a.py"], all[name+"deep/.b"] = append(run.folders, name), "", ""
			} else {
				all[name] = fill(content)
			}
		}
	}
	run.addInventory(random, all)
	run.Args = append(run.Args, play+"/site.yml")
	for _, name := range slices.Sorted(maps.Keys(runSettings)) {
		if random.IntN(5) == 0 {
			run.Env[name], run.settings = runSettings[name][0], append(run.settings, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		run.used = append(run.used, filepath.Clean(name))
		testrepo.Write(t, run.Dir, "-- "+name+" --\n"+all[name]+"\n")
	}
	return run
}

func (r *generatedRun) addInventory(random *rand.Rand, all files) {
	name := []string{"hosts.ini", "../elsewhere/hosts.ini", "../elsewhere/snapshot.json"}[random.IntN(3)]
	if strings.HasSuffix(name, ".json") {
		all[name], r.InventorySnapshot = `{"web": {"hosts": ["web1"]}, "_meta": {"hostvars": {}}}`, name
		name = "cloud.aws_ec2.yml"
		all[name] = "plugin: amazon.aws.aws_ec2"
	} else {
		all[name] = "[web]\nweb1"
	}
	r.Args = []string{"-i", name}
}

// withFile checks the run while a file has one more line, or is new.
func (r generatedRun) withFile(t *testing.T, name string) *gate.Result {
	path := filepath.Join(r.Dir, name)
	old, err := os.ReadFile(path)
	mustWrite(t, path, string(old)+"\n")
	result := mustCheck(t, r.Options)
	if mustWrite(t, path, string(old)); err != nil && os.Remove(path) != nil {
		t.Fatalf("cannot remove %s", name)
	}
	return result
}

func mustWrite(t *testing.T, path, content string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func mismatchOf(result *gate.Result) string {
	for _, finding := range result.Findings {
		if finding.Rule == "approval-mismatch" {
			return finding.Message
		}
	}
	return ""
}

func TestTheDigestChangesWithEachFileAndSettingOfARun(t *testing.T) {
	for seed := range len(ingredients) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			run := generateRun(t, seed)
			approved := mustCheck(t, run.Options)
			report, _ := json.Marshal(approved)
			run.Expect = filepath.Join(run.Dir, "approved.json")
			mustWrite(t, run.Expect, string(report))
			wantNamed := func(changed *gate.Result, subject string) {
				t.Helper()
				if changed.Digest == approved.Digest || !strings.Contains(mismatchOf(changed), subject) {
					t.Errorf("a change of %s gives %q", subject, mismatchOf(changed))
				}
			}
			for _, name := range run.used {
				subject, isOutside := name+" differs", strings.HasPrefix(name, "../")
				if isOutside {
					subject = "outside the repo differs"
				}
				wantNamed(run.withFile(t, name), subject)
			}
			litter := []string{"README.md"}
			for _, folder := range run.folders {
				wantNamed(run.withFile(t, folder+"new"), filepath.Clean(folder+"new")+" is new")
				litter = append(litter, folder+[]string{".DS_Store", "a.py~", ".a.py.swp", "Thumbs.db"}[seed%4])
			}
			for _, name := range run.settings {
				changed := run.Options
				changed.Env = maps.Clone(run.Env)
				changed.Env[name] = runSettings[name][1]
				wantNamed(mustCheck(t, changed), "the setting")
			}
			for _, name := range litter {
				if message := mismatchOf(run.withFile(t, name)); message != "" {
					t.Errorf("with %s: %s", name, message)
				}
			}
		})
	}
}

func TestAReportInTheWorkingFolderLeavesTheDigest(t *testing.T) {
	run := generatedRun{Options: command(testrepo.LayOut(t, `
- {find: {paths: configs}, register: found}
- {debug: {msg: "{{ lookup('file', item.path) }} {{ note }}"}, loop: "{{ found.files }}"}
`), "-e", "note=a")}
	if before, after := mustCheck(t, run.Options).Digest, run.withFile(t, "approval.md").Digest; before != after {
		t.Errorf("%s became %s", before, after)
	}
}

func TestTheDigestLeavesOutWhatAFindWillNotList(t *testing.T) {
	for arguments, other := range map[string]string{
		`paths: conf, patterns: "*.j2"`: "conf/notes.txt",
		`paths: conf`:                   "conf/deep/a.j2",
		`paths: conf, recurse: true`:    "conf/.hidden",
		`paths: conf, age: 30d`:         "conf/old.j2",
		`paths: .`:                      "report.json",
	} {
		options := command(testrepo.LayOut(t, "- {find: {"+arguments+"}, delegate_to: localhost}\n-- conf/a.j2 --\n"))
		before := mustCheck(t, options).Digest
		if testrepo.Write(t, options.Dir, "-- "+other+" --\n"); mustCheck(t, options).Digest != before {
			t.Errorf("%s: the digest covers %s", arguments, other)
		}
	}
}

func TestTheDigestCoversWhatARunOnlyLooksFor(t *testing.T) {
	for task, made := range map[string]string{
		`{ping: , when: "(playbook_dir ~ '/flag') is file"}`:                                      "flag",
		`{ping: , when: "'flag' is exists"}`:                                                      "flag",
		`{ping: , when: "(playbook_dir ~ '/flags') is directory"}`:                                "flags/a",
		`{ping: , when: "[playbook_dir ~ '/flag'] | select('file') | list"}`:                      "flag",
		`{ping: , when: wanted, vars: {wanted: "{{ 'flag' is is_file }}"}}`:                       "flag",
		`{block: [ping: ], when: "'flag' is file"}`:                                               "flag",
		`debug: {msg: "{{ query('fileglob', 'none*', 'fl*') }}"}`:                                 "flag",
		`debug: {msg: "{{ query('fileglob', 'flags/' ~ ansible_system ~ '*') }}"}`:                "flags/Linux.conf",
		`{debug: {var: item}, with_fileglob: "fl*"}`:                                              "flag",
		`{ping: , when: "(playbook_dir ~ '/flags/' ~ ansible_system) is file"}`:                   "flags/Linux",
		`{find: {paths: flags, file_type: directory}, delegate_to: localhost}`:                    "flags/a/b",
		`{stat: {path: flag}, delegate_to: localhost}`:                                            "flag",
		"ping:\n-- group_vars/all.yml --\nansible_user: \"{{ 'a' if 'flag' is file else 'b' }}\"": "flag",
		`debug: {msg: "{{ lookup('first_found', ['flag', 'site.yml']) }}"}`:                       "flag",
	} {
		options := command(testrepo.LayOut(t, "- "+task+"\n"))
		without := mustCheck(t, options).Digest
		testrepo.Write(t, options.Dir, "-- "+made+" --\n")
		with := mustCheck(t, options).Digest
		if with == without {
			t.Errorf("%s has one digest with %s and without", task, made)
		}
		if edited := (generatedRun{Options: options}).withFile(t, made).Digest; edited != with {
			t.Errorf("%s: the digest covers the content of %s, which nothing reads", task, made)
		}
	}
}

func TestADigestOfTheFirstVersionHoldsWhereThatGuessedAtFiles(t *testing.T) {
	for task, stored := range map[string]string{
		`{include_tasks: "{{ item }}", with_fileglob: "hooks/*.yml"}`:  "vg1-ycmdongmbxfeifsycwbz7o5yz6ztx4uz-dkperu34v3mzk5k3cxhdt7trg5lyqa6g-kellugaso3moccysceyiimsjggwvchnx",
		`{include_tasks: other.yml, when: "query('varnames', '^zz')"}`: "vg1-ycmdongmbxfeifsycwbz7o5yz6ztx4uz-lpm3p5koc4a46nq2km3utotqgy7wqkkl-kellugaso3moccysceyiimsjggwvchnx",
	} {
		options := command(testrepo.LayOut(t, "- hosts: web\n  tasks:\n    - "+task+"\n-- other.yml --\n- ping:\n"))
		if mustCheck(t, options).Digest == stored {
			t.Errorf("%s: the run is taken to read other.yml", task)
		}
		options.Expect = stored
		if result := mustCheck(t, options); result.Verdict != gate.Allow || result.Digest != stored {
			t.Errorf("%s: got %s with %s", task, rulesOf(result), result.Digest)
		}
		further := "-- group_vars/all.yml --\nzz: 1\n"
		if strings.Contains(task, "hooks/") {
			further = "-- hooks/a.yml --\n- ping:\n"
		}
		testrepo.Write(t, options.Dir, further)
		if got := denials(mustCheck(t, options)); got != "approval-mismatch" {
			t.Errorf("%s: with a further file, got %q", task, got)
		}
	}
}
