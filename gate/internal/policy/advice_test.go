package policy

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/source"
)

// checkPasting appends the lines of every finding, in either order, and expects no denial to be left.
func checkPasting(t *testing.T, text string, input *evidence.Input) {
	t.Helper()
	var blocks []string
	for _, finding := range judge(t, load(t, files{ConfigName: text}), input) {
		blocks = append(blocks, finding.Config)
	}
	if len(blocks) == 0 {
		t.Fatalf("nothing to clear under %q", text)
	}
	for range 2 {
		pasted := text + "\n" + strings.Join(blocks, "")
		for _, finding := range judge(t, load(t, files{ConfigName: pasted}), input) {
			if finding.Exception == "" {
				t.Errorf("%s is left under:\n%s", finding.Message, pasted)
			}
		}
		slices.Reverse(blocks)
	}
}

func TestPastingClears(t *testing.T) {
	for _, text := range []string{
		"", "allow:", "allow: {user: {}, n: {type: int, max: 3}}", "allow: {user: {values: [a, 1, ~]}, port: {pattern: '''\\d'}}",
		"playbooks: {site.yml: {allow: {user: {values: [a]}}}}", "allow: {}\nplaybooks: {'*.yml': {allow: {port: {values: [22]}}}}",
	} {
		for _, playbooks := range []string{"site.yml", "site.yml other.yml"} {
			checkPasting(t, text, runOf(playbooks, connection("user", `"deploy"`), connection("port", "2222"), override("n", `"4"`), override("no", "[]")))
		}
	}
	input := run()
	input.Run.RemoteHostsOnDefaultConnection = 1
	input.Options = []evidence.Option{{Name: "--connection", Value: "local", Source: "command"}, {Name: "--module-path", Value: `a: "b"`, Source: "command"}}
	input.Files = []evidence.ClosedFile{{Name: "vars/[x]*.yml", Reason: "vault"}}
	input.Flows = []evidence.Flow{{Place: source.Place{File: "a b.yml", Line: 1}, Files: []string{"a b.yml", "c.yml"}, From: "fact", Name: "ansible_local", FactClass: "written", Sink: evidence.Protection, Effect: evidence.Decides}}
	checkPasting(t, "options: [--module-path=other]", input)
}

func TestNewListIsNarrowAndShared(t *testing.T) {
	findings := judge(t, load(t, nil), run(override("app_env", `"x"`), connection("host", `"10.9.9.9"`), connection("become", "true")))
	wantFindings(t, findings, "deny connection-override become", "deny connection-override host")
	for _, finding := range findings {
		if want := "allow:\n  app_env: {}\n  host: {values: [\"10.9.9.9\"]}\n  become: {values: [true]}\n"; finding.Config != want {
			t.Errorf("got:\n%s", finding.Config)
		}
	}
}

func TestNoLinesForWhatCannotBeVetted(t *testing.T) {
	hidden, template, encrypted := connection("a", `["x", "<hidden>"]`), connection("b", `"{{ x }}"`), connection("c", `"x"`)
	template.Templated, encrypted.Protection = true, "vault"
	for _, text := range []string{"", "allow: {a: {}, b: {}, c: {}}"} {
		findings := judge(t, load(t, files{ConfigName: text}), run(hidden, template, encrypted))
		if len(findings) != 3 || slices.ContainsFunc(findings, func(f Finding) bool { return f.Config != "" }) {
			t.Errorf("%+v", findings)
		}
	}
}

func FuzzPasting(f *testing.F) {
	for _, text := range []string{"", "null", "~", "no", "1.10", "a: b", "a, b", "<<", "'\"\\", "a\nb\r\t", "\x00\u0085\u2028\uFEFF😀", "*a", "- x", "#"} {
		f.Add(text, text)
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if !utf8.ValidString(name) || !utf8.ValidString(text) || jinja.Contains(text) || name == "" || len(name) > 100 || strings.Contains(text, "hidden") {
			t.Skip()
		}
		encoded, err := json.Marshal(text)
		must(t, err)
		checkPasting(t, "", run(connection(name, string(encoded))))
	})
}
