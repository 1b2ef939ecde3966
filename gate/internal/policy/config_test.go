package policy

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/repo"
)

var mistakes = map[string]string{
	"alow: {}":                                    `:1: unknown key "alow"; did you mean allow?`,
	"mode: enforce\nmode: warn":                   `:2: "mode" is already on line 1`,
	"\nansible: 2.9":                              ":2: the version must be one of ansible-core",
	"mode: warning":                               "did you mean warn?",
	"allow: [a, b]":                               "expected keys with values",
	"allow:\n  a: {}\n  a: {}":                    `:3: "a" is already on line 2`,
	"allow:\n  a: {value: [x]}":                   `:2: unknown key "value"; did you mean values?`,
	"allow: {a: {type: integer}}":                 "did you mean int?",
	"allow: {a: {values: []}}":                    "nothing would fit",
	"allow: {a: {values: x}}":                     "expected a list",
	"allow: {a: {pattern: 'a)|(b'}}":              "not a regular expression",
	"allow: {a: {pattern: [a-z]}}":                "with the quotes",
	`allow: {a: {pattern: "\d+"}}`:                "single quotes",
	"allow: {a: {min: 2, max: 1}}":                "min is above max",
	"allow: {a: {type: list, max: 1}}":            "for numbers",
	"allow: {a: {required: maybe}}":               "required: true",
	"allow: &a {b: *a}":                           "nesting limit",
	"playbooks: {site.yml: {a: {}}}":              `unknown key "a"`,
	"trusted_files: [*.yml]":                      "put it in quotes",
	"trusted_files: [../x]":                       "leaves the repo",
	"options: [local]":                            "--connection=local",
	"options: [--connecting=local]":               "did you mean --connection?",
	"severity: {unknown-varable: deny}":           "did you mean unknown-variable?",
	"severity: {type-change: off}":                "expected one of deny, warn",
	"severity: {approval-mismatch: warn}":         "takes no severity",
	"exceptions: [{rule: type-change}]":           "needs a reason",
	"exceptions: [{reason: x}]":                   "needs a rule",
	"exceptions: [{rule: a, expires: 2027-13-1}]": "expected a date",
	"policies: [nowhere]":                         ":1: there is no .rego file in nowhere",
	"mode: warn\n---\nallow: {}":                  ":2: a second YAML document",
	"mode: warn\n\tallow: {}":                     "a tab is used",

	"exceptions: [{rule: approval-mismatch, reason: x}]": "no severity, exception or waiver",
	"waivable: [approval-mismatch]":                      "no severity, exception or waiver",
	"waivable: [connection-overide]":                     "did you mean connection-override?",
	"option_fields: {tag: {values: [a]}}":                "did you mean tags?",
}

func TestMistakes(t *testing.T) {
	for text, want := range mistakes {
		_, err := loadFrom(t, files{ConfigName: text}.write(t, t.TempDir()), Source{})
		wantError(t, err, ConfigName, want)
	}
	_, err := loadFrom(t, files{".vargate.yaml": "allow: {}"}.write(t, t.TempDir()), Source{})
	wantError(t, err, "rename it")
	_, err = loadFrom(t, t.TempDir(), Source{Config: "missing.yml"})
	wantError(t, err, "missing.yml")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{"", "# nothing yet\n", "---\n", "\uFEFF", "exceptions:\npolicies:\n"} {
		wantFindings(t, judge(t, load(t, files{ConfigName: text}), run(override("a", "1"))))
	}
	config := load(t, files{ConfigName: "\uFEFFmode: warn\r\n\r\nallow:\r\n  a:\r\n  b: {values: [é]}\r\nprotective: {tags: [pci]}\r\n"})
	wantFindings(t, judge(t, config, run(override("a", "1"), override("b", `"é"`), override("c", "1"))), "deny not-allowed c")
	if config.Mode != "warn" || !reflect.DeepEqual(config.Protective.Tags, []string{"pci"}) {
		t.Errorf("read as %s, %v", config.Mode, config.Protective)
	}
}

func TestTheAnsibleVersionIsReadByItsSpelling(t *testing.T) {
	if got := load(t, files{ConfigName: "ansible: 2.20"}).Ansible; got != "2.20" {
		t.Errorf("got %q", got)
	}
}

func TestConfigIsFoundUpToTheRoot(t *testing.T) {
	dir := files{ConfigName: "mode: warn", "inner/.git/HEAD": "", ".git/HEAD": "", "a/b/site.yml": ""}.write(t, t.TempDir())
	for folder, want := range map[string]string{"a/b": "warn", "inner": "enforce"} {
		config, err := loadFrom(t, filepath.Join(dir, folder), Source{})
		must(t, err)
		if config.Mode != want {
			t.Errorf("%s: the mode is %s", folder, config.Mode)
		}
	}
}

func TestGlobs(t *testing.T) {
	config := load(t, nil)
	for text, names := range map[string][2]string{
		"vars/*.yml":    {"vars/a.yml vars/.b.yml", "vars/x/a.yml vars/a.yml/b x/vars/a.yml vars/ayml"},
		"**/a.yml":      {"a.yml x/y/a.yml", "xa.yml ../a.yml"},
		"roles/**":      {"roles/a roles/a/b", "rolesx/a"},
		"./roles/old/":  {"roles/old/a/b", "roles/older"},
		"v/[!a-c]?.yml": {"v/dé.yml", "v/ab.yml v/d/.yml"},
		"{a,b}/c[":      {"{a,b}/c[", "a/c["},
		`é\*`:           {"é*", "éa"},
	} {
		g, err := config.compileGlob(text)
		must(t, err)
		for i, list := range names {
			for name := range strings.FieldsSeq(list) {
				if g.matches(name) != (i == 0) {
					t.Errorf("%s against %s: got %v", text, name, i != 0)
				}
			}
		}
	}
}

func TestTrustResolvesPaths(t *testing.T) {
	dir := files{"sub/" + ConfigName: "trusted_files: [vars/*.yml]", "sub/vars/a.yml": "", "sub/other.yml": ""}.write(t, t.TempDir())
	must(t, os.Symlink("../other.yml", filepath.Join(dir, "sub/vars/link.yml")))
	config, err := loadFrom(t, dir, Source{Config: "sub/" + ConfigName})
	must(t, err)
	for name, want := range map[string]bool{"sub/vars/a.yml": true, "sub/vars/link.yml": false, "sub/vars/../other.yml": false, "vars/a.yml": false} {
		if got := isTrusted(t, config, name); got != want {
			t.Errorf("%s: trusted is %v", name, got)
		}
	}
}

func isTrusted(t *testing.T, config *Config, name string) bool {
	t.Helper()
	return annotate(t, config, &evidence.Input{Files: []evidence.ClosedFile{{Name: name}}}).Files[0].Trusted
}

func TestOptionsAreAcceptedFromTheCommandAlone(t *testing.T) {
	input := run()
	input.Options = []evidence.Option{
		{Name: "--connection", Value: "local", Source: "command"}, {Name: "--module-path", Value: "any", Source: "command"},
		{Name: "--connection", Value: "local", Source: "box"}, {Name: "--connection", Value: "ansible.builtin.local", Source: "command"},
	}
	for i, option := range annotate(t, load(t, files{ConfigName: "options: [-c local, -M]"}), input).Options {
		if option.Accepted != (i < 2) {
			t.Errorf("%+v", option)
		}
	}
}

func TestSeveritiesAndExceptions(t *testing.T) {
	config := load(t, files{ConfigName: `
severity: {unknown-variable: deny}
exceptions:
  - {rule: connection-override, file: vars/**, reason: Moving}
  - {rule: connection-override, variable: b, reason: Old, expires: 2030-06-15}
`})
	inFile, unread := connection("a", "1"), override("c", "1")
	inFile.File, unread.Read = "vars/x/y.yml", false
	findings := judge(t, config, run(inFile, connection("b", "1"), unread))
	wantFindings(t, findings, "deny connection-override b", "deny unknown-variable c", "warn connection-override a")
	if !strings.Contains(findings[0].Fix, "expired on 2030-06-15") || findings[2].Exception != "Moving" || findings[2].Config != "" {
		t.Errorf("%+v", findings)
	}
}

func TestContext(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		want string
	}{
		{map[string]string{"GITHUB_ACTOR": "not-under-actions"}, "   given"},
		{map[string]string{"GITHUB_ACTIONS": "true", "GITHUB_ACTOR": "first", "GITHUB_TRIGGERING_ACTOR": "again", "GITHUB_REF": "refs/heads/main", "GITHUB_EVENT_NAME": "push"}, "again refs/heads/main push given"},
		{map[string]string{"JENKINS_URL": "x", "BUILD_USER_ID": "bot", "GIT_BRANCH": "origin/fix/a", "ENVIRONMENT": "x"}, "bot refs/heads/fix/a build given"},
		{map[string]string{"JENKINS_URL": "x", "CHANGE_ID": "7", "BRANCH_NAME": "PR-7"}, " refs/pull/7/merge pull_request given"},
	} {
		context := Context(c.env, map[string]string{"environment": "given"})
		if got := context["actor"] + " " + context["ref"] + " " + context["event"] + " " + context["environment"]; got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func FuzzConfig(f *testing.F) {
	for text := range mistakes {
		f.Add(text)
	}
	ws := &repo.Workspace{Dir: "/repo", Root: "/repo"}
	f.Fuzz(func(t *testing.T, text string) {
		config := &Config{workspace: ws, base: ws.Dir, severity: map[string]string{}}
		if err := (configParser{config, ws.File(ConfigName)}).parse([]byte(text)); err != nil && !strings.HasPrefix(err.Error(), ConfigName) {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}

func TestExceptionCoversEveryFileOfACause(t *testing.T) {
	config := load(t, files{ConfigName: "exceptions: [{rule: shell-injection, file: site.yml, reason: Old}]"})
	input := largeRun(1, evidence.Shell, evidence.Effect(shell.AddsCommand))
	wantFindings(t, judge(t, config, input), "warn shell-injection name0")
	elsewhere := input.Flows[0]
	elsewhere.Effect, elsewhere.File, elsewhere.Files = evidence.Effect(shell.AddsComment), "new.yml", []string{"new.yml"}
	input.Flows = append(input.Flows, elsewhere)
	findings := judge(t, config, input)
	if wantFindings(t, findings, "deny shell-injection name0"); !strings.Contains(findings[0].Fix, "does not cover new.yml") {
		t.Errorf("the fix is %q", findings[0].Fix)
	}
}
