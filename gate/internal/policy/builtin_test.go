package policy

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/ast"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
)

// builtinModules parses the .rego files of policies/ whose names keep accepts.
func builtinModules(t *testing.T, keep func(name string) bool) map[string]*ast.Module {
	t.Helper()
	modules, folder := map[string]*ast.Module{}, os.DirFS("../../../policies")
	must(t, fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".rego") && keep(name) {
			text, err := fs.ReadFile(folder, name)
			must(t, err)
			modules[name], err = parseModule(name, string(text), true)
			must(t, err)
		}
		return err
	}))
	return modules
}

// strictRules has the rules compiled with every check that a run leaves out.
func strictRules(t *testing.T) *ast.Compiler {
	t.Helper()
	compiler, err := newCheckingCompiler()
	must(t, err)
	_, err = compile(compiler.WithStrict(true), builtinModules(t, func(name string) bool {
		return name == libraryFile || strings.HasSuffix(name, "/rule.rego")
	}))
	must(t, err)
	return compiler
}

func TestRegoTests(t *testing.T) {
	results, err := runTests(t.Context(), newCompiler().WithStrict(true), builtinModules(t, func(string) bool { return true }))
	must(t, err)
	tested := map[string]bool{}
	for _, result := range results {
		if tested[result.File] = true; !result.Passed {
			t.Errorf("%s: %s", result.Name, result.Message)
		}
	}
	for _, rule := range builtins() {
		if !tested["rules/"+rule.ID+"/rule_test.rego"] {
			t.Errorf("%s has no test", rule.ID)
		}
	}
}

func TestMetadata(t *testing.T) {
	modules := strictRules(t).Modules
	for _, rule := range builtins() {
		module := modules[rule.file()]
		about := packageAnnotations(module)
		if !module.Package.Path.Equal(dataRef("rules", rule.ID)) || about.Title == "" || about.Description == "" {
			t.Errorf("%s: want the package rules[%q], with a title and a description", rule.file(), rule.ID)
		}
		if !slices.ContainsFunc(module.Rules, func(r *ast.Rule) bool { return isVerdict(r) && ruleName(r) == about.Custom["severity"] }) {
			t.Errorf("%s: no set is named after its severity", rule.ID)
		}
		if commands := strings.Join(rule.Commands, " "); !slices.Contains([]string{"check", "audit", "check audit", "diff"}, commands) {
			t.Errorf("%s: the commands are %q", rule.ID, commands)
		}
		if fmt.Sprint(about.Custom["commands"], about.Custom["fixed"] == true) != fmt.Sprint(rule.Commands, rule.Fixed) {
			t.Errorf("%s: read as %v, but OPA reads %v; write each list on one line", rule.ID, rule, about.Custom)
		}
	}
}

// harmless is an effect that no rule objects to.
const harmless evidence.Effect = "names-inventory"

type landing struct {
	sink   evidence.Sink
	effect evidence.Effect
}

var (
	landings = []landing{
		{evidence.Connection, evidence.Changes}, {evidence.Connection, evidence.TurnsLocal}, {evidence.FactSetting, evidence.Changes},
		{evidence.Target, evidence.AddsControlNode}, {evidence.Target, evidence.AddsUnknownHost}, {evidence.Target, evidence.Widens}, {evidence.Target, harmless},
		{evidence.Shell, evidence.Effect(shell.AddsCommand)}, {evidence.Shell, evidence.Effect(shell.AddsExpansion)}, {evidence.Shell, evidence.Effect(shell.AddsRedirect)}, {evidence.Shell, evidence.Effect(shell.AddsComment)},
		{evidence.Shell, evidence.Effect(shell.BreaksQuoting)}, {evidence.Shell, evidence.Effect(shell.NamesProgram)}, {evidence.Shell, evidence.Effect(shell.AddsOption)}, {evidence.Shell, evidence.Effect(shell.AddsGlob)},
		{evidence.Shell, evidence.Effect(shell.SplitsWord)}, {evidence.Shell, evidence.Effect(shell.NamesVariable)}, {evidence.ControllerShell, evidence.Unquoted}, {evidence.ControllerPath, evidence.Escapes},
		{evidence.Evaluation, evidence.EvaluatedAgain}, {evidence.Evaluation, evidence.NamesLookup},
		{evidence.Protection, evidence.SwitchesOff}, {evidence.Protection, evidence.Decides}, {evidence.SecretDelivery, evidence.Decides},
	}
	nameClasses = []string{"plain", "connection", "login-password", "plugin", "fact", "magic", "ansible"}
)

// An effect that no rule knows would be allowed in silence.
func TestEveryEffectIsJudged(t *testing.T) {
	declared, err := os.ReadFile("../evidence/flow.go")
	must(t, err)
	inShell, err := os.ReadFile("../evidence/shell/effect.go")
	must(t, err)
	for _, match := range regexp.MustCompile(`Effect += "([a-z-]+)"`).FindAllStringSubmatch(string(declared)+string(inShell), -1) {
		if !slices.ContainsFunc(landings, func(l landing) bool { return string(l.effect) == match[1] }) {
			t.Errorf("add %s to landings", match[1])
		}
	}
	config := load(t, nil)
	for _, l := range landings {
		input := largeRun(1, l.sink, l.effect)
		if l.effect == evidence.Decides || l.effect == evidence.Unquoted {
			input.Flows[0].From, input.Flows[0].FactClass = "fact", "written"
		}
		if findings := judge(t, config, input); (len(findings) == 1) == (l.effect == harmless) {
			t.Errorf("%v gives %d findings", l, len(findings))
		}
	}
}

var words = map[string][]string{
	"Name":        {"a", "b", "--connection", "--module-path", "--ssh-common-args"},
	"Source":      {"command", "box", "secret-env"},
	"NameClass":   nameClasses,
	"Protection":  {"", "", "vault", "age", "sops", "env"},
	"Value":       {"local", "ssh"},
	"SSHSettings": {"proxycommand", "-F", "user"},
	"Reason":      {"outside-repo", "vault", "age"},
	"From":        {"override", "override", "fact", "result"},
	"FactClass":   {"", "written", "identity", "virtualization", "environment", "platform"},
	"Via":         {"text", "choice"},
	"Kind":        {"name", "lookup", "drops-keys", "role"},
	"Rule":        {"", "source-override", "privilege-override", "path-escape", "protection-override", "unvetted-text"},
	"Effects":     {"plain", "names-address", "adds-key", "whole-path"},
	"Why":         {"gather_subset", "smart", "not-gathered", "not-injected", "cache"},
	"Detail":      {"is odd"},
}

// fill gives every field a random value, so that a field that is added later is covered too.
func fill(random *rand.Rand, v reflect.Value, field string) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(random.IntN(3) == 0)
	case reflect.Int:
		v.SetInt(random.Int64N(3))
	case reflect.String:
		choices, ok := words[field]
		if !ok {
			choices = []string{"", "x"}
		}
		v.SetString(choices[random.IntN(len(choices))])
	case reflect.Slice:
		for v.Type().Elem().Kind() != reflect.Uint8 && random.IntN(5) < 2 {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			fill(random, v.Index(v.Len()-1), field)
		}
	case reflect.Struct:
		for f, part := range v.Fields() {
			if f.IsExported() {
				fill(random, part, f.Name)
			}
		}
	default:
	}
}

func randomInput(random *rand.Rand) *evidence.Input {
	input := &evidence.Input{}
	fill(random, reflect.ValueOf(input).Elem(), "")
	for i := range input.Flows {
		l := landings[random.IntN(len(landings))]
		input.Flows[i].Sink, input.Flows[i].Effect = l.sink, l.effect
	}
	for i := range input.Failures {
		input.Failures[i].Kind = []string{"undefined", "invalid", "assert", "fail", "argument"}[random.IntN(5)]
	}
	for i, option := range input.Options {
		if !strings.Contains(option.Name, "ssh") {
			input.Options[i].SSHSettings = nil
		}
	}
	return input
}

// A run leaves out compiler stages, and the rules whose needs are not met. Neither may change a finding.
func TestShortcutsChangeNoFinding(t *testing.T) {
	names := []string{libraryFile}
	for _, rule := range builtins() {
		names = append(names, rule.file())
	}
	quick, err := compileBuiltin(names...)
	must(t, err)
	strict, random, fired := strictRules(t), rand.New(rand.NewPCG(1, 2)), map[string]bool{}
	for range 1000 {
		input, err := toTerm(randomInput(random))
		must(t, err)
		needed := slices.DeleteFunc(slices.Clone(builtins()), func(rule builtin) bool { return !rule.canFire(input.Value) })
		want, err := collect(t.Context(), strict, input, setsOf(builtins()))
		must(t, err)
		got, err := collect(t.Context(), quick, input, setsOf(needed))
		must(t, err)
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("for %v\ngot  %v\nwant %v", input, got, want)
		}
		for _, finding := range want {
			if fired[finding.Rule] = true; finding.Why == "" || finding.Fix == "" || strings.Contains(finding.Message+finding.Fix, "%!") {
				t.Fatalf("badly worded: %+v", finding)
			}
		}
	}
	for _, rule := range builtins() {
		if !fired[rule.ID] && slices.Contains(rule.Commands, "check") {
			t.Errorf("no random input fires %s; add its words", rule.ID)
		}
	}
}

func TestCapabilities(t *testing.T) {
	var names []string
	for _, builtin := range capabilities().Builtins {
		names = append(names, builtin.Name)
	}
	// A new version of OPA brings new builtins, and each must be looked at before it is allowed.
	checkGenerated(t, "testdata/builtins.txt", []byte(strings.Join(names, "\n")+"\n"))
}

func TestOnlyRulesOfDiffReadTheChanges(t *testing.T) {
	files := []string{libraryFile}
	for _, rule := range builtins() {
		if !slices.Equal(rule.Commands, []string{"diff"}) {
			files = append(files, rule.file())
		}
	}
	for _, file := range files {
		if strings.Contains(embedded(file), "input.changes") {
			t.Errorf("%s reads input.changes, which Engine.readable leaves out", file)
		}
	}
}
