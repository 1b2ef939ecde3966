package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

// hostile tries to be a command to a terminal and to a CI runner, Markdown, HTML and XML, and to reorder what is read.
const hostile = "x\n::error::forged\r##[error]forged \x1b[2J\u009b\u202e\x00\xff ``` </x><img src=x>]]> [a](http://e.example) @team\n# forged"

func raw(text string) json.RawMessage { return json.RawMessage(text) }

func denied() *gate.Result {
	return &gate.Result{
		Verdict: gate.Deny, Mode: "enforce", Digest: "d1gest", Hosts: 2,
		Command: []string{"-i", "inventory.ini", "site.yml"}, Playbooks: []string{"site.yml"},
		Overrides: []gate.Override{{
			Name: "jump_host", Value: raw(`"10.9.9.9"`), Source: "box",
			Effects: []gate.Effect{
				{Hosts: []string{"web01"}, Was: raw(`"bastion"`), Level: 6, LevelName: "inventory group_vars", File: "group_vars/east.yml", Line: 2},
				{Hosts: []string{"web02", "web03"}},
			},
			Derived:  []gate.Derived{{Name: "proxy", Was: raw(`"-J bastion"`), Now: raw(`"-J 10.9.9.9"`), File: "group_vars/east.yml", Line: 3}},
			Silences: []gate.Step{{File: "site.yml", Line: 9, Note: "set_fact: jump_host"}},
			Selects:  []gate.Step{{File: "site.yml", Line: 1, Note: "hosts: web"}},
		}},
		Findings: []gate.Finding{{
			Rule: "indirect-connection", Severity: gate.Deny, Variable: "jump_host", File: "group_vars/east.yml", Line: 3,
			Message: "jump_host changes how Ansible connects to 1 host", Why: "It can reroute the deploy.", Fix: "Drop it, or list it:",
			Config: "allow:\n  jump_host: {values: [\"10.9.9.9\"]}\n",
			Path:   []gate.Step{{Note: "-e jump_host"}, {File: "group_vars/east.yml", Line: 3, Note: `proxy: "-J {{ jump_host }}"`}},
		}, {
			Rule: "unknown-variable", Severity: gate.Warn, Variable: "jmup", Message: "nothing reads jmup", Fix: "Drop it.", Exception: "Being renamed",
		}},
	}
}

// everywhere is a result with text in each field that a proposal or a repo can reach.
func everywhere(text string) *gate.Result {
	value, _ := json.Marshal(text)
	steps := []gate.Step{{File: text, Line: 1, Note: text}, {Note: text}}
	object, _ := json.Marshal(map[string]any{text: []string{text, text, text}, "path": text})
	work := &gate.Work{Args: object, Keywords: object, Content: &text, If: []string{text}, Source: text}
	task := gate.Task{Name: text, Module: text, File: text, Play: text}
	definition := &gate.Definition{Value: object, File: text}
	return &gate.Result{
		Verdict: gate.Deny, Command: []string{text}, Playbooks: []string{text}, Hosts: 1,
		Changes: &gate.Changes{HostSets: [][]string{{text}}, ChangedGroups: []string{text}, NotCompared: steps, Changes: []gate.Change{
			{Kind: "starts", Task: task, After: work, Notifies: steps},
			{Kind: "differs", Task: task, Before: &gate.Work{Args: raw(`{"path": ["a"]}`)}, After: work, Unknown: true, Parameters: []string{text}},
			{Kind: "differs", Task: task, Before: &gate.Work{}, After: &gate.Work{NoLog: true}, Parameters: []string{text}},
		}},
		RefDiff: &gate.RefDiff{
			Ref: text, Memberships: []gate.Membership{{Group: text, Joins: []string{text}, Leaves: []string{text}}},
			Variables: []gate.VariableChange{{Name: text, Was: &gate.Definition{Value: value}, Now: definition, Why: text}},
		},
		Overrides: []gate.Override{{
			Name: text, Value: value, File: text, Passes: text, Silences: steps, Selects: steps,
			Effects: []gate.Effect{{Hosts: []string{text}, Was: value, File: text}, {Hosts: []string{"::error::forged"}, Unknown: text}},
			Derived: []gate.Derived{{Name: text, Was: value, Now: value, File: text}},
		}},
		Findings: []gate.Finding{{
			Rule: text, Severity: gate.Deny, Variable: text, Message: text, Why: text, Fix: text, Config: text, Exception: text, File: text, Path: steps,
		}},
	}
}

func hostNames(n int) []string {
	hosts := make([]string, n)
	for i := range hosts {
		hosts[i] = fmt.Sprintf("web%05d", i)
	}
	return hosts
}

func render(t testing.TB, p Printer, write func(Printer) error) string {
	t.Helper()
	var out strings.Builder
	p.Out = &out
	if err := write(p); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func renderResult(t testing.TB, format Format, result *gate.Result) string {
	t.Helper()
	return render(t, Printer{Format: format}, func(p Printer) error { return p.Result(result) })
}

func renderFailure(t testing.TB, format Format, message string) string {
	t.Helper()
	return render(t, Printer{Format: format}, func(p Printer) error { return p.Failure(errors.New(message)) })
}

func wantText(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func wantParts(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q is missing from:\n%.2000s", part, got)
		}
	}
}

func wantInert(t *testing.T, report string) {
	t.Helper()
	for line := range strings.SplitSeq(report, "\n") {
		if strings.ContainsAny(line, "\x00\r\x1b\u009b\u202e\ufffd") || strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") {
			t.Errorf("a terminal or a runner would act on %q", line)
		}
	}
}

func FuzzUsersTextStaysText(f *testing.F) {
	f.Add(hostile)
	f.Add("::error::forged")
	f.Add("\u00a0::error::forged")
	f.Fuzz(func(t *testing.T, text string) {
		for _, format := range []Format{Text, JSON, SARIF, JUnit, Markdown} {
			wantInert(t, renderResult(t, format, everywhere(text)))
			wantInert(t, renderFailure(t, format, text))
		}
	})
}

func TestPeopleAreToldNothingTwiceAndNothingIdle(t *testing.T) {
	result := denied()
	result.Findings = append(result.Findings, result.Findings[0])
	result.Overrides[0].Derived[0].Was = nil
	for _, format := range []Format{Text, Markdown} {
		var out strings.Builder
		if err := (Printer{Out: &out, Format: format}).Result(result); err != nil {
			t.Fatal(err)
		}
		got := out.String()
		if strings.Count(got, "allow:") != 1 || strings.Count(got, "lines above") != 1 || strings.Contains(got, "not known") {
			t.Error(got)
		}
	}
	if result.Findings[2].Config == "" {
		t.Error("printing changed the result")
	}
}
