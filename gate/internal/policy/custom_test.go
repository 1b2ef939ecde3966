package policy

import (
	"errors"
	"testing"

	"github.com/vargate/vargate/gate/internal/source"
)

func judgeWith(t *testing.T, policy string) ([]Finding, error) {
	t.Helper()
	config, err := loadFrom(t, files{"policy/p.rego": policy}.write(t, t.TempDir()), Source{PolicyDirs: []string{"policy", "policy/p.rego"}})
	if err != nil {
		return nil, err
	}
	return Prepare(t.Context(), config, "check").Judge(t.Context(), run(connection("a", "1")))
}

func TestCustomFindings(t *testing.T) {
	findings, err := judgeWith(t, "\uFEFFpackage vargate.team.mine\r\n"+`
import data.lib
deny contains "text"
deny contains {"msg": "m", "rule": "other", "variable": o.name, "line": 2} if some o in lib.overrides
warn contains {"message": "w"} if input.context.actor != "bot"
`)
	must(t, err)
	wantFindings(t, findings, "deny connection-override a", "deny mine", "deny other a", "warn mine")
}

func TestBrokenPolicyIsNoPass(t *testing.T) {
	const head = "package vargate.p\n"
	for policy, want := range map[string]string{
		"package main\ndeny contains 1":                            "under vargate",
		"package lib\noverrides := []":                             "under vargate",
		`package rules["connection-override"]`:                     "under vargate",
		"package vargate.connection_override":                      "built-in rule",
		head + "deny contains if {":                                "p.rego:2",
		head + `deny[m] if m := "x"`:                               "must be a set",
		head + "deny := true":                                      "must be a set",
		head + `violation contains "x"`:                            "nothing reads violation",
		head + `deny_root contains "x"`:                            "nothing reads deny_root",
		head + `deny contains "x" if input.overides`:               "did you mean overrides?",
		head + `deny contains o.nmae if some o in input.overrides`: "did you mean name?",
		head + `deny contains "x" if data.freeze.on`:               "no policy defines data.freeze.on",
		head + "deny contains opa.runtime().env.HOME":              "opa.runtime; a policy has no",
		head + "deny contains time.now_ns()":                       "time.now_ns",
		head + "deny contains 1":                                   "neither a string nor an object",
		head + `deny contains {"fix": "x"}`:                        "has no message",
		head + `deny contains {"msg": "x", "lien": 1}`:             `unknown field "lien"`,
		head + `warn contains {"msg": "x", "severity": "deny"}`:    "another severity",

		head + `deny contains "x" if regex.match("a", input.overrides[0].value)`: "the policy failed",
	} {
		_, err := judgeWith(t, policy)
		wantError(t, err, "policy/p.rego:", want)
	}
}

func TestPolicyWork(t *testing.T) {
	defer func(limit int) { source.PolicyWork.Max = limit }(source.PolicyWork.Max)
	source.PolicyWork.Max = 100_000
	const head = "package vargate.slow\nlist := numbers.range(1, 4000)\ntext := concat(\"\", [\"abcdefgh\" | some _ in list])\ndeny contains \"x\" if {\n"
	for body, tooMuch := range map[string]bool{
		"some a in list; some b in list; a + b < 0":                      true,
		"some a in list; sum(list) == a":                                 true,
		"some a in list; upper(text) == format_int(a, 10)":               true,
		"some a in list; json.marshal([[list], a]) == text":              true,
		"count(numbers.range(1, 1000000000)) == 0":                       true,
		"bits.lsh(1, 100000000000) == 0":                                 true,
		"regex.match(text, text)":                                        true,
		"some a in list; count(list) == a":                               false,
		"all := {a | some a in list}; every b in list { b in all }":      false,
		"upper(text) == \"replaced\" with upper as \"replaced\"":         false,
		"walk(list, [[7], 8]); sprintf(\"%d\", [max(list)]) == \"4000\"": false,
	} {
		findings, err := judgeWith(t, head+body+"\n}")
		if _, past := errors.AsType[*source.LimitError](err); past != tooMuch || !past && len(findings) != 2 {
			t.Errorf("%s: got %d findings and %v", body, len(findings), err)
		}
	}
}

func TestCustomRulesInConfigAndAudit(t *testing.T) {
	config := load(t, files{
		ConfigName:      "policies: [p]\nseverity: {one: warn}\nexceptions: [{rule: own-id, reason: x}]",
		"p/one.rego":    "package vargate.one\ndeny contains \"1\"",
		"p/d/two.rego":  "# METADATA\n# title: Two\n# custom: {commands: [check, audit]}\npackage vargate.two\ndeny contains {\"msg\": \"2\", \"rule\": \"own-id\"}",
		"p/a_test.rego": "package anywhere\ntest_a if {\n\ttrue\n\tdata.vargate.one.deny == set()\n}\ntodo_test_b if true\ntest_c if true",
	})
	input := run()
	wantFindings(t, judge(t, config, input), "warn one", "warn own-id")
	input.Command = "audit"
	wantFindings(t, judge(t, config, input), "warn own-id")
	if len(config.Sums()) != 3 {
		t.Errorf("want the config and two policies, got %v", sortedKeys(config.Sums()))
	}
	rules, err := config.Rules()
	must(t, err)
	if custom := rules[len(builtins()):]; len(custom) != 2 || custom[0].Severity != warn || custom[1].Title != "Two" {
		t.Errorf("%+v", custom)
	}
	results, err := config.Test(t.Context())
	must(t, err)
	if len(results) != 3 || results[0].Passed || !results[1].Skipped || !results[2].Passed ||
		results[0].Message != "p/a_test.rego:4: not true: data.vargate.one.deny == set()" {
		t.Errorf("%+v", results)
	}
}
