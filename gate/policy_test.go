package gate_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"mvdan.cc/sh/v3/shell"

	"github.com/vargate/vargate/gate"
)

var (
	exampleFile    = regexp.MustCompile("(?s)`([^`\n]+)`\n\n```\\w+\n(.*?)```")
	exampleCommand = regexp.MustCompile("(?s)```sh\n(?:chmod [^\n]*\n)?(.*?)\n```")
)

// A rule's Bad section holds the files of a repo and a command. Its Good section adds to those files.
func TestRuleExamples(t *testing.T) {
	rules, err := gate.Rules(gate.Options{Dir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	for _, rule := range slices.DeleteFunc(rules, func(rule gate.Rule) bool { return !slices.Contains(rule.Commands, "check") }) {
		t.Run(rule.ID, func(t *testing.T) {
			dir := t.TempDir()
			bad := judgeExample(t, dir, rule, "Bad")
			if !slices.ContainsFunc(bad, func(f gate.Finding) bool {
				return f.Rule == rule.ID && (f.Severity == rule.Severity || f.Severity == gate.Deny)
			}) {
				t.Errorf("the bad example gives %+v", bad)
			}
			if good := judgeExample(t, dir, rule, "Good"); len(good) > 0 {
				t.Errorf("the good example gives %+v", good)
			}
		})
	}
}

func judgeExample(t *testing.T, dir string, rule gate.Rule, heading string) []gate.Finding {
	t.Helper()
	_, section, _ := strings.Cut(rule.Documentation, "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	command := exampleCommand.FindStringSubmatch(section)
	if command == nil {
		t.Fatalf("%s has no command", heading)
	}
	for _, file := range exampleFile.FindAllStringSubmatch(section, -1) {
		writeRepoFile(t, dir, file[1], file[2])
	}
	for change, mode := range map[string]os.FileMode{"chmod o+w .\n": 0o777, "chmod o-w .\n": 0o755} {
		if strings.Contains(section, change) && os.Chmod(dir, mode) != nil {
			t.Fatalf("cannot %s", change)
		}
	}
	words, err := shell.Fields(command[1], func(string) string { return "" })
	if err != nil || words[1] != "check" {
		t.Fatalf("cannot run %s: %v", command[1], err)
	}
	dash := slices.Index(words, "--")
	return findingsOf(t, optionsOf(t, dir, words[2:dash], words[dash+1:], nil))
}

func writeRepoFile(t *testing.T, dir, name, text string) {
	t.Helper()
	path := filepath.Join(dir, name)
	err := os.MkdirAll(filepath.Dir(path), 0o755)
	if err == nil {
		err = os.WriteFile(path, []byte(text), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func optionsOf(t *testing.T, dir string, flags, args []string, env map[string]string) gate.Options {
	t.Helper()
	options := gate.Options{Dir: dir, Args: args, Env: env, Context: map[string]string{}, Fields: map[string]string{}, OptionFields: map[string]string{}}
	for pair := range slices.Chunk(flags, 2) {
		switch text := pair[1]; pair[0] {
		case "--propose":
			options.Box = text
		case "--propose-env":
			options.Box = env[text]
		case "--field":
			name, variable, _ := strings.Cut(text, "=")
			options.Fields[name] = env[variable]
		case "--option-field":
			name, variable, _ := strings.Cut(text, "=")
			options.OptionFields[name] = env[variable]
		case "--waive":
			options.Waive = append(options.Waive, text)
		case "--reason":
			options.Reason = text
		case "--ansible-version":
			options.AnsibleVersion = text
		case "--secret-env":
			options.SecretEnv = append(options.SecretEnv, text)
		case "--identity":
			options.IdentityFile = text
		case "--policy":
			options.PolicyDirs = append(options.PolicyDirs, text)
		case "--expect":
			options.Expect = text
		case "--context":
			key, given, _ := strings.Cut(text, "=")
			options.Context[key] = given
		default:
			t.Fatalf("this test does not know the flag %s", pair[0])
		}
	}
	return options
}

func findingsOf(t *testing.T, options gate.Options) []gate.Finding {
	t.Helper()
	result, err := gate.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result.Findings
}

func TestPastingAFindingsConfigClearsIt(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/cases/*/*.txtar")
	pasted := 0
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		header := string(archive.Comment)
		if strings.Contains(header, "\ncommand:") || !strings.Contains(header, `verdict: "deny"`) && !strings.Contains(header, "\nwarns:") {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) { pasted += pasteEach(t, unpackCase(t, archive)) })
	}
	if t.Logf("pasted the lines of %d findings", pasted); pasted == 0 {
		t.Error("no finding had lines to paste")
	}
}

func unpackCase(t *testing.T, archive *txtar.Archive) gate.Options {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "repo")
	for _, file := range archive.Files {
		writeRepoFile(t, dir, file.Name, string(file.Data))
	}
	var flags, args, executable []string
	var env map[string]string
	for line := range strings.Lines(string(archive.Comment)) {
		key, text, _ := strings.Cut(line, ": ")
		if target, ok := map[string]any{"flags": &flags, "args": &args, "env": &env, "executable": &executable}[key]; ok {
			if err := json.Unmarshal([]byte(text), target); err != nil {
				t.Fatal(err)
			}
		}
	}
	for _, name := range executable {
		if err := os.Chmod(filepath.Join(dir, name), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return optionsOf(t, dir, flags, args, env)
}

// pasteEach appends each finding's lines by themselves. That finding must go, and no other may come.
func pasteEach(t *testing.T, options gate.Options) (pasted int) {
	t.Helper()
	original, _ := os.ReadFile(filepath.Join(options.Dir, ".vargate.yml"))
	before := findingsOf(t, options)
	for _, finding := range before {
		if finding.Config == "" {
			continue
		}
		pasted++
		writeRepoFile(t, options.Dir, ".vargate.yml", string(original)+finding.Config)
		for _, after := range findingsOf(t, options) {
			same := func(f gate.Finding) bool { return f.Rule == after.Rule && f.Variable == after.Variable }
			if after.Exception == "" && (same(finding) || after.Severity == gate.Deny && !slices.ContainsFunc(before, same)) {
				t.Errorf("%s: %s, after pasting:\n%s", after.Rule, after.Message, finding.Config)
			}
		}
	}
	return pasted
}

func TestExamplePolicies(t *testing.T) {
	examples, err := filepath.Abs("../examples/policies")
	if err != nil {
		t.Fatal(err)
	}
	options := gate.Options{Dir: t.TempDir(), PolicyDirs: []string{examples}, Args: []string{"-i", "hosts", "site.yml", "-e", "app_env=x"}}
	tests, err := gate.TestPolicies(t.Context(), options)
	if err != nil || len(tests) == 0 || slices.ContainsFunc(tests, func(test gate.PolicyTest) bool { return !test.Passed }) {
		t.Errorf("%+v, %v", tests, err)
	}
	writeRepoFile(t, options.Dir, "hosts", "[production]\nweb1\n")
	writeRepoFile(t, options.Dir, "site.yml", "- hosts: all\n")
	findings := findingsOf(t, options)
	for _, rule := range []string{"production_ticket", "who_may_override"} {
		if !slices.ContainsFunc(findings, func(f gate.Finding) bool { return f.Rule == rule }) {
			t.Errorf("%s is not among %+v", rule, findings)
		}
	}
}
