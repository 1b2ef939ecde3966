package gate_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

func commitAll(t *testing.T, dir string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not on PATH, so no ref is read")
	}
	for _, args := range []string{"init -q", "add -A", "-c user.name=test -c user.email=test@example.com commit -qm before"} {
		git := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
		git.Dir, git.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
		if output, err := git.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
}

// diffOf commits a repo, writes edits over it and removes the files named gone, and compares that with the commit.
func diffOf(t *testing.T, before, edits string, gone ...string) *gate.Result {
	t.Helper()
	dir := testrepo.LayOut(t, before)
	commitAll(t, dir)
	testrepo.Write(t, dir, edits)
	for _, name := range gone {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			t.Fatal(err)
		}
	}
	result, err := gate.Diff(t.Context(), gate.Options{Dir: dir, Env: map[string]string{"PATH": os.Getenv("PATH")}}, "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// changesOf spells each change as KIND TASK HOSTS, with a "?" if it is not sure.
func changesOf(result *gate.Result) string {
	var all []string
	for _, change := range result.Changes.Changes {
		all = append(all, fmt.Sprint(change.Kind, " ", change.Name, " ", len(result.HostSets[change.HostSet]), map[bool]string{false: "?"}[change.Sure]))
	}
	return strings.Join(all, ", ")
}

func asJSON(result *gate.Result) string {
	text, _ := json.Marshal(result)
	return strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(text))
}

const shopRepo = `
- hosts: web
  roles: [shop]
-- roles/shop/tasks/main.yml --
- {name: config, template: {src: shop.j2, dest: /etc/shop.conf}, notify: restart}
- {name: wipe, file: {path: /var/cache/shop, state: absent}, when: wipe | bool}
- {name: Harden it, ping: {}}
-- roles/shop/handlers/main.yml --
- {name: restart, service: {name: shop, state: restarted}}
-- roles/shop/templates/shop.j2 --
pool = {{ pool }}
host = {{ ansible_fqdn }}
password = {{ db_password }}
-- group_vars/all.yml --
{pool: 1, wipe: false, db_password: maple-Otter-41}
-- group_vars/web.yml --
pool: 30
`

func TestWhatOverridesChange(t *testing.T) {
	for want, c := range map[string][2]string{
		"differs config 2, starts wipe 2": {shopRepo, "pool=2 wipe=true"},
		"":                                {shopRepo, "pool=30 wipe=false unused=1"},
		"stops b 2":                       {"- {name: b, debug: {msg: '{{ item }}'}, loop: '{{ v | default([1, 2]) }}'}", `{"v": [1]}`},
		// Nothing of the override is left in these values, since it only keeps a task from running.
		"differs late 2": {`
- {set_fact: {a: 1}, when: v is undefined}
- {set_fact: {b: 1}, when: a is undefined}
- {name: late, debug: {msg: "{{ b | default(0) }}"}}`, "v=1"},
		"stops a 2, starts b 2": {"- {name: a, ping: {}, when: v is undefined}\n- {name: b, ping: {}, when: v is defined}", "v=1"},
		"stops inner 2":         {"- {include_tasks: more.yml, when: v is undefined}\n-- more.yml --\n- {name: inner, ping: {}}", "v=1"},
		"starts after 2":        {"- {meta: end_play, when: v is undefined}\n- {name: after, ping: {}}", "v=1"},
		"differs maybe 2?":      {"- {name: maybe, debug: {msg: '{{ v | default(0) }}'}, when: ansible_os_family == 'Debian'}", "v=1"},
		"differs dump 2":        {"- {name: dump, copy: {dest: /srv/all.json, content: '{{ vars | to_json }}'}}", "v=1"},
		"differs kept 1":        {"- hosts: '{{ target }}'\n  tasks: [{name: kept, debug: {msg: '{{ v | default(0) }}'}}, ping: {}]", "target=db v=1"},
		"differs picked 2":      {"- include_vars: '{{ env }}.yml'\n- {name: picked, debug: {msg: '{{ a }}'}}\n-- vars/prod.yml --\na: 1\n-- vars/dev.yml --\na: 2", "env=prod a=3"},
	} {
		if got := changesOf(mustCheck(t, command(testrepo.LayOut(t, c[0]), "-e", c[1]))); got != want {
			t.Errorf("-e %s: got %q, want %q", c[1], got, want)
		}
	}
}

func TestAnOverrideThatPicksHostsOrANeededFileIsKept(t *testing.T) {
	dir := testrepo.LayOut(t, "- hosts: '{{ target }}'\n  tasks: [include_vars: '{{ env }}.yml']\n-- vars/prod.yml --\na: 1")
	if got := mustCheck(t, command(dir, "-e", "target=db env=prod other=1")).Kept; !slices.Equal(got, []string{"target", "env"}) {
		t.Errorf("got %v", got)
	}
}

func TestAChangeHasItsFileAndItsHandlers(t *testing.T) {
	result := mustCheck(t, command(testrepo.LayOut(t, shopRepo), "-e", "pool=2"))
	change := result.Changes.Changes[0]
	if want := "pool = 2\nhost = <unknown: ansible_fqdn>\npassword = <hidden>\n"; *change.After.Content != want || !strings.HasPrefix(*change.Before.Content, "pool = 30\n") {
		t.Errorf("got %q after %q", *change.After.Content, *change.Before.Content)
	}
	if len(change.Notifies) != 1 || change.Notifies[0].Note != "restart" || fmt.Sprint(result.ChangedGroups) != "[web]" {
		t.Errorf("notifies %v, in %v", change.Notifies, result.ChangedGroups)
	}
}

func TestTheBoxCannotHaveAFileShown(t *testing.T) {
	options := command(testrepo.LayOut(t, `
- copy: {src: "{{ v }}", dest: /a}
- template: {src: "{{ v }}", dest: /b}
- debug: {msg: "{{ lookup('file', v) }}"}
-- group_vars/all.yml --
v: motd
-- motd --
hello
-- leftover --
maple otter
`))
	options.Box = "v=leftover"
	if result := mustCheck(t, options); len(result.Changes.Changes) != 3 || strings.Contains(asJSON(result), "maple") {
		t.Error(asJSON(result))
	}
}

func TestMovedLinesAndCommentsChangeNothing(t *testing.T) {
	result := diffOf(t, shopRepo, `
-- roles/shop/tasks/main.yml --
# Settings first.
- import_tasks: rest.yml
-- roles/shop/tasks/rest.yml --
- {name: Harden it, ansible.builtin.ping: {}}
- {name: Write the config, template: {dest: /etc/shop.conf, src: shop.j2}, notify: restart}
-- roles/shop/templates/shop.j2 --
{# Read by the shop. #}
pool = {{pool}}
host = {{ ansible_fqdn }}
password = {{ db_password }}
`)
	if changesOf(result) != "" || len(result.Variables)+len(result.Findings)+len(result.NotCompared) > 0 {
		t.Error(asJSON(result))
	}
}

func TestAMovedFileShowsTheValueThatChanges(t *testing.T) {
	result := diffOf(t, "- debug: {msg: '{{ pool }}'}\n-- group_vars/web.yml --\npool: 30\n-- group_vars/web/a.yml --\nother: 1\n"+
		"-- host_vars/web1.example.com.yml --\npool: 5\n-- group_vars/all.yml --\npool: 1\n",
		"-- group_vars/all/z.yml --\npool: 1\n-- group_vars/web/b.yml --\npool: 5\n", "host_vars/web1.example.com.yml")
	if len(result.Variables) != 1 || result.HostSets[result.Variables[0].HostSet][0] != "web2.example.com" ||
		!strings.Contains(result.Variables[0].Why, "outranks the old value, which is at group_vars/all/z.yml:1") {
		t.Error(asJSON(result))
	}
}

func TestASecretShowsAsChangedAndNeverItsText(t *testing.T) {
	sealed := func(digits string) string {
		return "-- group_vars/all.yml --\nwipe: false\ndb_password: !vault |\n  $ANSIBLE_VAULT;1.1;AES256\n  " + digits + "\n"
	}
	for _, versions := range [][2]string{
		{"", "-- group_vars/all.yml --\n{pool: 1, wipe: false, db_password: cedar-Heron-77}"},
		{sealed("3030"), sealed("3131")},
	} {
		shown := asJSON(diffOf(t, shopRepo+versions[0], versions[1]))
		if !strings.Contains(shown, "password = <hidden> <changed>") || strings.Contains(shown, "Otter") || strings.Contains(shown, "Heron") {
			t.Error(shown)
		}
	}
}

func TestNoLogTasksShowNoArguments(t *testing.T) {
	result := diffOf(t, "- {name: a, command: login maple, no_log: true}", "-- site.yml --\n- hosts: web\n  tasks: [{name: a, command: login cedar}]")
	if shown := asJSON(result); changesOf(result) != "differs a 2" || strings.Contains(shown, "maple") || strings.Contains(shown, "cedar") {
		t.Error(shown)
	}
}

func TestDiffWarns(t *testing.T) {
	for want, edit := range map[string]string{
		"connection-change?": "-- group_vars/web.yml --\n{pool: 30, ansible_ssh_common_args: -J other.example.net}",
		// The database host gets the shop's password.
		"protection-change?": "-- hosts.ini --\n[web]\nweb1.example.com\nweb2.example.com\ndb1.example.com",
		// A host that is gone has lost nothing.
		"": "-- hosts.ini --\n[web]\nweb1.example.com",
	} {
		if got := rulesOf(diffOf(t, shopRepo, edit)); got != want {
			t.Errorf("got %q, want %q, after\n%s", got, want, edit)
		}
	}
	result := diffOf(t, shopRepo, "-- hosts.ini --\n[web]\nweb1.example.com\n[db]\nweb2.example.com\n-- ansible.cfg --\n[defaults]\nremote_user = root")
	if got := fmt.Sprint(result.Memberships[2:]); rulesOf(result) != "connection-change? protection-change?" || !strings.Contains(got, "{web [] [web2.example.com]}") {
		t.Error(rulesOf(result), got)
	}
}

func TestWhatGitIgnoresIsInBothVersions(t *testing.T) {
	const repo = "- hosts: web\n  roles: [acme.nginx]\n-- .gitignore --\nroles/acme.*\n-- roles/acme.nginx/tasks/main.yml --\n- {name: a, debug: {msg: '{{ port | default(80) }}'}}\n- ping:\n"
	if got := changesOf(diffOf(t, repo, "-- group_vars/web.yml --\nport: 81")); got != "differs a 2" {
		t.Errorf("got %q", got)
	}
}

func TestWhatCannotBeComparedIsNamed(t *testing.T) {
	for file, versions := range map[string][2]string{
		"group_vars/web.yml":  {"- ping:\n-- group_vars/web.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3030", "-- group_vars/web.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3131"},
		"filter_plugins/a.py": {"- ping:\n-- filter_plugins/a.py --\n1", "-- filter_plugins/a.py --\n2"},
		"requirements.yml":    {"- ping:\n-- requirements.yml --\n[a.b]", "-- requirements.yml --\n[a.c]"},
		"a.yml":               {"- import_tasks: a.yml\n-- a.yml --\n- [", "-- a.yml --\n- ping:"},
	} {
		if result := diffOf(t, versions[0], versions[1]); !strings.Contains(fmt.Sprint(result.NotCompared), file) {
			t.Errorf("%s: %s", file, asJSON(result))
		}
	}
}

func TestDiffRuleExamples(t *testing.T) {
	const before = "- hosts: hardened\n  tasks: [{name: Harden it, ping: {}}]\n-- inventory.ini --\n[hardened]\nweb1\nweb2\n-- hosts.ini --\n"
	rules, err := gate.Rules(gate.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range slices.DeleteFunc(rules, func(rule gate.Rule) bool { return !slices.Contains(rule.Commands, "diff") }) {
		for heading, want := range map[string]string{"Bad": rule.ID + "?", "Good": ""} {
			_, section, _ := strings.Cut(rule.Documentation, "\n## "+heading+"\n")
			file := exampleFile.FindStringSubmatch(section)
			if got := rulesOf(diffOf(t, before, "-- "+file[1]+" --\n"+file[2])); got != want {
				t.Errorf("%s, %s: got %q", rule.ID, heading, got)
			}
		}
	}
}
