package main

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

// approvedRepo is encrypted once, since a checkout's ciphertext is the same everywhere.
var approvedRepo = sampleRepo{body: encryptMarked(`- template: {src: app.j2, dest: /etc/app}
- copy: {src: motd, dest: /etc/motd}
- copy: {src: site/, dest: /srv}
- script: migrate.sh
- include_role: {name: app}
- include_tasks: "{{ flavour }}.yml"
- debug: {msg: "{{ db_password }} {{ api_token }} {{ replicas }}"}
-- group_vars/all/vars.yml --
app_version: "1.0"
-- group_vars/all/vault.yml --
<<vault-file flavour: blue>>
-- blue.yml --
- ping:
-- release.yml --
replicas: 2
-- templates/app.j2 --
{{ app_version }} {% include 'part.j2' %}
-- templates/part.j2 --
part
-- files/motd --
hello
-- files/site/index.html --
hello
-- files/migrate.sh --
true
-- roles/app/tasks/main.yml --
- ping:
-- roles/app/defaults/main.yml --
port: 80
-- roles/app/handlers/main.yml --
- {name: restart, ping: }
-- .vargate.yml --
policies: [policy]
-- policy/freeze.rego --
package vargate.freeze

deny contains "frozen" if input.context.frozen
-- README.md --
`)}

var approvedToken = "api_token=" + encryptMarked("<<age t0ken>>")

// deploy is one call of vargate on a checkout of its own.
type deploy struct {
	flags, args string
	keys, env   map[string]string
	// edited gets a comment at its end, and is made if it is not there.
	edited string
}

var dryRun = deploy{flags: "--secret-env db_password", args: "site.yml -e app_version=2.0 -e @release.yml -e " + approvedToken}

func (d deploy) call(t *testing.T, command string, flags ...string) (gate.Result, int) {
	c := approvedRepo.testCase()
	if c.Env = d.env; d.edited != "" {
		c.Files[d.edited] += "# edited\n"
	}
	p := c.unpack(t)
	p.env["PATH"] = stubAnsible(t)
	giveKeys(t, p, d.keys)
	args := must(shellWords(strings.ReplaceAll(d.args, "CHECKOUT", p.dir)))
	got := call(t, p, slices.Concat([]string{command, "--format", "json"}, flags, strings.Fields(d.flags), []string{"--"}, args)...)
	if got.status == exitUndecided {
		t.Fatal(got.stderr)
	}
	return decode[gate.Result](t, got.stdout), got.status
}

func TestTheDryRunsDigestHoldsInCI(t *testing.T) {
	approved, _ := dryRun.call(t, "check")
	ci := map[string]string{"DB": "hunter2", "GITHUB_ACTIONS": "true", "GITHUB_ACTOR": "ci", "GITHUB_REF": "refs/heads/main"}
	for name, change := range map[string]func(*deploy){
		"as it is":            func(*deploy) {},
		"with another secret": func(d *deploy) { d.env["DB"] = "other" },
		"with -vvv":           func(d *deploy) { d.args += " -vvv" },
		"with a key file":     func(d *deploy) { d.args += " --private-key /keys/ci" },
		"with full paths":     func(d *deploy) { d.args = "CHECKOUT/" + strings.Replace(d.args, "@", "@CHECKOUT/", 1) },
		"with the same JSON":  func(d *deploy) { d.args = strings.Replace(d.args, "app_version=2.0", `'{"app_version": "2.0"}'`, 1) },
		"with an unread file": func(d *deploy) { d.edited = "README.md" },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := deploy{flags: "--secret-env db_password=DB", args: dryRun.args, keys: rightKeys, env: maps.Clone(ci)}
			change(&d)
			if got, status := d.call(t, "run", "--expect", approved.Digest); status != exitAllow || got.Digest != approved.Digest {
				t.Errorf("exit %d with %s, approved %s: %v", status, got.Digest, approved.Digest, got.Findings)
			}
		})
	}
}

func TestAChangeAfterApprovalIsDeniedByItsPart(t *testing.T) {
	approved, _ := dryRun.call(t, "check")
	want := func(part string, d deploy) {
		t.Run(part, func(t *testing.T) {
			t.Parallel()
			for _, mode := range []string{"enforce", gate.Warn} {
				got, status := d.call(t, "check", "--mode", mode, "--expect", approved.Digest)
				if parts := mismatchedParts(got); status != exitDeny || parts != part {
					t.Errorf("%+v in %s mode: exit %d, changed: %q", d, mode, status, parts)
				}
			}
		})
	}
	for _, more := range []string{
		"-e app_version=2.1", "-e replicas=2", "-e other=1", "-e api_token=" + encryptMarked("<<age other>>"), "--check", "--become", "-u root", "--forks 9",
	} {
		want("proposal", deploy{flags: dryRun.flags, args: dryRun.args + " " + more})
	}
	want("proposal", deploy{flags: dryRun.flags + " --secret-env other", args: dryRun.args})
	want("proposal", deploy{flags: dryRun.flags + " --propose other=1", args: dryRun.args})
	for part, files := range map[string][]string{
		"policy": {".vargate.yml", "policy/freeze.rego"},
		"repo": {
			"site.yml", "hosts.ini", "ansible.cfg", "group_vars/all/vars.yml", "group_vars/all/vault.yml", "host_vars/web1.yml", "blue.yml",
			"templates/app.j2", "templates/part.j2", "files/motd", "files/site/index.html", "files/site/new.html", "files/migrate.sh",
			"roles/app/tasks/main.yml", "roles/app/defaults/main.yml", "roles/app/handlers/main.yml", "roles/app/vars/main.yml",
		},
	} {
		for _, file := range files {
			want(part, deploy{flags: dryRun.flags, args: dryRun.args, edited: file})
		}
	}
}

func mismatchedParts(result gate.Result) string {
	var parts []string
	for _, finding := range result.Findings {
		for _, part := range []string{"proposal", "repo", "policy"} {
			if finding.Rule == "approval-mismatch" && strings.Contains(finding.Message, part) {
				parts = append(parts, part)
			}
		}
	}
	return strings.Join(parts, " ")
}

func TestTheDigestCoversEachFileThatATaskSends(t *testing.T) {
	for task, file := range map[string]string{
		`{copy: {src: "{{ item }}", dest: /a}, loop: [f]}`:                  "files/f",
		`{copy: {src: "{{ name }}", dest: /a}, vars: {name: f}}`:            "files/f",
		`{copy: {src: "{{ item }}", dest: /a}, with_fileglob: ["files/*"]}`: "files/f",
		`{copy: {src: f, dest: /a, remote_src: false}}`:                     "files/f",
		`script: f {{ ansible_os_family }}`:                                 "files/f",
		`script: "{{ playbook_dir }}/files/f"`:                              "files/f",
		`unarchive: {src: f, dest: /a}`:                                     "files/f",
		`authorized_key: {user: a, key: "{{ lookup('file', 'f') }}"}`:       "files/f",
		`copy: {dest: /a, content: "{{ lookup('template', 'f') }}"}`:        "templates/f",
		`mine: {}`:                       "library/mine.py",
		`debug: {msg: "{{ 1 | mine }}"}`: "filter_plugins/mine.py",
	} {
		digest := func(content string) string {
			c := sampleRepo{body: "- " + task + "\n-- " + file + " --\n" + content}.testCase()
			return decode[gate.Result](t, call(t, c.unpack(t), "check", "--format", "json", "--", "site.yml").stdout).Digest
		}
		if digest("approved") == digest("changed") {
			t.Errorf("%s: the digest stays when %s changes", task, file)
		}
	}
}
