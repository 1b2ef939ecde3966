package gate_test

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

const (
	auditBase = `
-- hosts.ini --
[east]
web1
[web]
web1
web2
[db]
db1
-- site.yml --
- hosts: web
  tasks:
    - debug: var=app_env
`
	auditSecret = "Qx7-made-up"
)

func mustAudit(t testing.TB, dir string, args ...string) *gate.Result {
	t.Helper()
	result, err := gate.Audit(t.Context(), gate.Options{Dir: dir, Args: args, Env: map[string]string{"HOME": dir, "PATH": os.Getenv("PATH")}})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func wantPlaces(t *testing.T, result *gate.Result, want string) {
	t.Helper()
	var got []string
	for _, finding := range result.Findings {
		got = append(got, fmt.Sprintf("%s %s:%d", finding.Rule, finding.File, finding.Line))
	}
	slices.Sort(got)
	if wanted := slices.Sorted(strings.SplitSeq(want, ", ")); strings.Join(got, ", ") != strings.Join(wanted, ", ") {
		t.Errorf("got  %s\nwant %s", strings.Join(got, ", "), want)
	}
}

func TestAudit(t *testing.T) {
	cases, err := os.ReadFile("testdata/audit.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, text := range strings.Split(string(cases), "\n=== ")[1:] {
		title, archive, _ := strings.Cut(text, "\n")
		t.Run(title, func(t *testing.T) {
			dir, header := t.TempDir(), map[string]string{}
			for line := range strings.Lines(string(txtar.Parse([]byte(archive)).Comment)) {
				key, given, _ := strings.Cut(strings.TrimSpace(line), ": ")
				header[key] = given
			}
			if _, bare := header["bare"]; !bare {
				testrepo.Write(t, dir, auditBase)
			}
			testrepo.Write(t, dir, archive)
			result := mustAudit(t, dir, strings.Fields(header["args"])...)
			wantPlaces(t, result, header["want"])
			if strings.Contains(fmt.Sprint(result.Findings), auditSecret) {
				t.Error("a finding shows the secret")
			}
		})
	}
}

func TestAuditRuleExamples(t *testing.T) {
	rules, err := gate.Rules(gate.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	file := regexp.MustCompile("(?s)`([^`\n]+)`\n\n```\\w+\n(.*?)```")
	for _, rule := range slices.DeleteFunc(rules, func(rule gate.Rule) bool { return !slices.Equal(rule.Commands, []string{"audit"}) }) {
		t.Run(rule.ID, func(t *testing.T) {
			dir := t.TempDir()
			judge := func(heading string) []gate.Finding {
				_, section, _ := strings.Cut(rule.Documentation, "\n## "+heading+"\n")
				section, _, _ = strings.Cut(section, "\n## ")
				for _, match := range file.FindAllStringSubmatch(section, -1) {
					testrepo.Write(t, dir, "-- "+match[1]+" --\n"+match[2])
				}
				return mustAudit(t, dir).Findings
			}
			if bad := judge("Bad"); len(bad) != 1 || bad[0].Rule != rule.ID || bad[0].Severity != rule.Severity {
				t.Errorf("the bad example gives %+v", bad)
			}
			if good := judge("Good"); len(good) > 0 {
				t.Errorf("the good example gives %+v", good)
			}
		})
	}
}

func TestAuditLeavesOutSecretsThatGitIgnores(t *testing.T) {
	dir := t.TempDir()
	if err := exec.CommandContext(t.Context(), "git", "init", "-q", dir).Run(); err != nil {
		t.Skipf("needs git: %v", err)
	}
	held := "db_password: " + auditSecret + "\n"
	testrepo.Write(t, dir, auditBase+"-- .gitignore --\nlocal.yml\n-- vars/local.yml --\n"+held+"-- vars/shared.yml --\n"+held)
	wantPlaces(t, mustAudit(t, dir), "plaintext-secret vars/shared.yml:1")
}

func TestAuditJudgesThousandsOfFindings(t *testing.T) {
	const count = 3000
	var vars strings.Builder
	for i := range count {
		fmt.Fprintf(&vars, "app%d_password: %s\n", i, auditSecret)
	}
	dir := t.TempDir()
	testrepo.Write(t, dir, auditBase+"-- group_vars/all.yml --\n"+vars.String()+"-- .vargate.yml --\nseverity: {plaintext-secret: warn}\n")
	if result := mustAudit(t, dir); len(result.Findings) != count || result.Verdict != gate.Allow {
		t.Errorf("%d findings, and the verdict %s", len(result.Findings), result.Verdict)
	}
}

func TestBaseline(t *testing.T) {
	task := func(name string) string {
		return "    - name: " + name + "\n      command: lock\n      when: ansible_local.site.locked\n"
	}
	site := func(tasks ...string) string {
		return "-- site.yml --\n- hosts: web\n  tasks:\n" + strings.Join(tasks, "")
	}
	user := "  - {password: " + auditSecret + "}\n"
	dir := t.TempDir()
	testrepo.Write(t, dir, auditBase+site(task("Apply hardening"))+"-- group_vars/all.yml --\nusers:\n"+user)
	baseline, err := mustAudit(t, dir).Baseline()
	if err != nil || strings.Contains(string(baseline), auditSecret) {
		t.Fatalf("%v in\n%s", err, baseline)
	}
	for _, step := range []struct {
		name, files, want string
		held, stale       int
	}{
		{"lines move", site("    - ping:\n", task("Apply hardening")) + "-- group_vars/all.yml --\n\n\nusers:\n" + user, "", 2, 0},
		{"another task above", site(task("Start the firewall"), task("Apply hardening")), "fact-decision site.yml:5", 2, 0},
		{"another task in its place", site(task("Start the firewall")), "fact-decision site.yml:5", 1, 1},
		{"another secret", site() + "-- group_vars/all.yml --\nusers:\n" + user + user, "plaintext-secret group_vars/all.yml:3", 1, 1},
	} {
		t.Run(step.name, func(t *testing.T) {
			testrepo.Write(t, dir, step.files)
			result := mustAudit(t, dir)
			stale, err := result.ApplyBaseline(baseline)
			if err != nil || len(stale) != step.stale || result.Baselined != step.held || result.Blocks() != (step.want != "") {
				t.Errorf("%v, stale %v, %d held, verdict %s", err, stale, result.Baselined, result.Verdict)
			}
			wantPlaces(t, result, step.want)
		})
	}
}

func FuzzBaseline(f *testing.F) {
	f.Add([]byte(`{"version": 1, "findings": [{"rule": "a", "file": "b", "variable": "c", "fingerprint": "d"}]}`))
	f.Add([]byte("<<<<<<< HEAD\n"))
	f.Fuzz(func(t *testing.T, content []byte) {
		result := &gate.Result{Verdict: gate.Deny, Findings: []gate.Finding{{Rule: "x", Severity: gate.Deny}}}
		if _, err := result.ApplyBaseline(content); err != nil && !result.Blocks() {
			t.Error("a baseline that was refused held a finding back")
		}
	})
}

func TestAuditOnlyWarnsOfOneWord(t *testing.T) {
	dir := t.TempDir()
	testrepo.Write(t, dir, auditBase+"-- group_vars/all.yml --\ndb_password: letmein\n")
	result := mustAudit(t, dir)
	if wantPlaces(t, result, "plaintext-secret group_vars/all.yml:1"); result.Verdict != gate.Allow {
		t.Errorf("the verdict is %s", result.Verdict)
	}
}
