package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

var statusesOf = map[string][]int{"allow": {0}, "deny": {1}, "error": {2}, "not-allow": {1, 2}}

func TestCases(t *testing.T) {
	const folder = "../../testdata/cases"
	for _, entry := range must(os.ReadDir(folder)) {
		if !entry.IsDir() && filepath.Ext(entry.Name()) != ".jsonl" {
			continue
		}
		t.Run(strings.TrimSuffix(entry.Name(), ".jsonl"), func(t *testing.T) {
			cases := loadSet(t, filepath.Join(folder, entry.Name()))
			if len(cases) == 0 {
				t.Fatal("no cases")
			}
			for _, c := range cases {
				t.Run(c.ID, c.run)
			}
		})
	}
}

func (c testCase) run(t *testing.T) {
	t.Parallel()
	p := c.unpack(t)
	if c.Verdict != "" {
		c.checkVerdict(t, p)
	}
	switch {
	case c.Steps != nil:
		c.checkSteps(t, p)
		c.checkChanges(t, p)
	case c.oneLine && c.Verdict == "":
		if stdout, ok := c.askValues(t, p, "parse"); ok {
			compareValues(t, "", c.Vars, decode[map[string]json.RawMessage](t, stdout))
		}
	case c.Task != nil:
		words := slices.Concat([]string{"explain", "--task", *c.Task}, c.Names)
		if c.checkHosts(t, p, words...); c.BothVersions {
			older := *cmp.Or(c.Older, &c)
			older.Args = c.Args
			older.checkHosts(t, p, append(words, "--ansible-version", "2.16")...)
		}
	case c.Verdict == "":
		c.checkHosts(t, p, "explain", "--raw")
	}
}

type outcome struct {
	status         int
	stdout, stderr string
}

func (o outcome) output() string { return o.stdout + o.stderr }

func call(t *testing.T, p process, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	p.args, p.stdin, p.stdout, p.stderr = args, strings.NewReader(""), &stdout, &stderr
	status := execute(t.Context(), p)
	// A panic also ends in status 2, and must not pass for a refusal.
	if strings.Contains(stderr.String(), "goroutine ") {
		t.Fatal(stderr.String())
	}
	return outcome{status, stdout.String(), stderr.String()}
}

func (c testCase) ask(t *testing.T, p process, format string, words ...string) outcome {
	t.Helper()
	words = slices.Concat(words, []string{"--format", format})
	if len(c.Args) > 0 {
		words = slices.Concat(words, []string{"--"}, c.Args)
	}
	return call(t, p, words...)
}

func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &value); err != nil {
		t.Fatalf("%v in %.500s", err, text)
	}
	return value
}

// askValues is false where a refusal is the right answer, and so there are no values to compare.
func (c testCase) askValues(t *testing.T, p process, words ...string) (stdout string, ok bool) {
	got := c.ask(t, p, "json", append(words, "--show-secrets")...)
	isSet := func(key any) bool { return key != nil && key != false && key != "" }
	switch {
	case got.status == exitUndecided && (isSet(c.Error) || isSet(c.MayRefuse)):
		return "", false
	case isSet(c.Error):
		t.Fatalf("want exit 2, got %d", got.status)
	case got.status != exitAllow:
		t.Fatalf("exit %d: %s", got.status, got.stderr)
	}
	return got.stdout, true
}

func (c testCase) checkHosts(t *testing.T, p process, words ...string) {
	stdout, ok := c.askValues(t, p, words...)
	if !ok {
		return
	}
	hosts := decode[struct {
		Hosts map[string]map[string]gate.Definition
	}](t, stdout).Hosts
	if want, got := slices.Sorted(maps.Keys(c.Vars)), slices.Sorted(maps.Keys(hosts)); !slices.Equal(want, got) {
		t.Fatalf("hosts: want %v, got %v", want, got)
	}
	for host, definitions := range hosts {
		delete(definitions, "ansible_group_priority")
		values := map[string]json.RawMessage{}
		for name, definition := range definitions {
			if values[name] = definition.Value; definition.Value == nil {
				values[name] = json.RawMessage(`"(unknown)"`)
			}
		}
		compareValues(t, host+" ", decode[map[string]json.RawMessage](t, string(c.Vars[host])), values)
	}
}

func compareValues(t *testing.T, prefix string, want, got map[string]json.RawMessage) {
	t.Helper()
	for name, value := range want {
		if got[name] == nil || !reflect.DeepEqual(typed(value), typed(got[name])) {
			t.Errorf("%s%s: want %s, got %s", prefix, name, value, cmp.Or(string(got[name]), "nothing"))
		}
	}
	for name, value := range got {
		if want[name] == nil {
			t.Errorf("%s%s: want nothing, got %s", prefix, name, value)
		}
	}
}

// typed decodes JSON as Python would: 1.0 is not 1, and an integer keeps all its digits.
func typed(text json.RawMessage) any {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	var value any
	_ = decoder.Decode(&value) // It has been decoded once already.
	return withFloats(value)
}

func withFloats(value any) any {
	switch value := value.(type) {
	case json.Number:
		if strings.ContainsAny(string(value), ".eE") {
			return must(value.Float64())
		}
	case []any:
		for i := range value {
			value[i] = withFloats(value[i])
		}
	case map[string]any:
		for key := range value {
			value[key] = withFloats(value[key])
		}
	}
	return value
}

func (c testCase) checkVerdict(t *testing.T, p process) {
	words := append([]string{cmp.Or(c.Command, "check")}, c.Flags...)
	got, text := c.ask(t, p, "json", words...), c.ask(t, p, "text", words...)
	if got.status != text.status {
		t.Fatalf("exit %d in JSON and %d in text", got.status, text.status)
	}
	result := decode[gate.Result](t, got.stdout)
	hasDenial := slices.ContainsFunc(result.Findings, func(f gate.Finding) bool { return f.Severity == gate.Deny })
	if !slices.Contains(statusesOf[result.Verdict], got.status) || (got.status == exitDeny) != hasDenial {
		t.Errorf("exit %d disagrees with the report's verdict or findings", got.status)
	}
	if !slices.Contains(statusesOf[c.Verdict], got.status) {
		t.Errorf("want %s, got exit %d", c.Verdict, got.status)
	}
	c.checkFindings(t, result.Findings)
	c.checkTraces(t, p, text.output(), got.output())
	if c.Overrides != nil {
		values := map[string]json.RawMessage{}
		for _, override := range result.Overrides {
			values[override.Name] = override.Value
		}
		compareValues(t, "override ", c.Overrides, values)
	}
	if t.Failed() {
		t.Log("\n" + text.output())
	}
}

func (c testCase) checkFindings(t *testing.T, findings []gate.Finding) {
	rules, places := map[string][]string{}, map[string]bool{}
	for _, finding := range findings {
		rules[finding.Severity] = append(rules[finding.Severity], finding.Rule)
		for _, step := range append(finding.Path, gate.Step{File: finding.File, Line: finding.Line}) {
			places[fmt.Sprintf("%s:%d", step.File, step.Line)] = true
		}
	}
	for severity, wanted := range map[string][]string{gate.Deny: c.Rules, gate.Warn: c.Warns} {
		for _, rule := range wanted {
			if !slices.Contains(rules[severity], rule) {
				t.Errorf("%s did not %s", rule, severity)
			}
		}
		for _, rule := range c.Quiet {
			if slices.Contains(rules[severity], rule) {
				t.Errorf("%s should be quiet", rule)
			}
		}
	}
	if warned := rules[gate.Warn]; c.MaxWarnings != nil && len(warned) > *c.MaxWarnings {
		t.Errorf("want at most %d warnings, got %v", *c.MaxWarnings, warned)
	}
	if c.At != "" && !places[c.At] {
		t.Errorf("no finding points at %s", c.At)
	}
}

// checkTraces looks at what the runs printed and left behind.
func (c testCase) checkTraces(t *testing.T, p process, textOutput, jsonOutput string) {
	for _, word := range c.Says {
		if !strings.Contains(textOutput, word) {
			t.Errorf("the text lacks %q", word)
		}
	}
	for _, word := range c.Hidden {
		if strings.Contains(textOutput+jsonOutput, word) {
			t.Errorf("the output shows %q", word)
		}
	}
	for _, name := range c.Absent {
		if _, err := os.Stat(filepath.Join(p.dir, name)); err == nil {
			t.Errorf("%s was created", name)
		}
	}
}
