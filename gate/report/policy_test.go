package report

import (
	"testing"

	"github.com/vargate/vargate/gate"
)

func TestRules(t *testing.T) {
	rules := []gate.Rule{
		{ID: "fact-decision", Severity: "deny", Commands: []string{"check", "audit"}, Title: "A fact decides", Documentation: "Long.\n\nLonger.\n"},
		{ID: "freeze", Severity: "warn", Commands: []string{"check"}, Custom: true},
	}
	wantText(t, render(t, Printer{}, func(p Printer) error { return p.Rules(rules) }), `
fact-decision   deny   check, audit   A fact decides
freeze          warn   check          (custom)
`)
	wantText(t, render(t, Printer{}, func(p Printer) error { return p.Rule(rules[0]) }), "deny  fact-decision  A fact decides\n\nLong.\n\nLonger.\n")
}

func TestPolicyTests(t *testing.T) {
	tests := []gate.PolicyTest{
		{Name: "test_a", Passed: true},
		{Name: "test_b", File: "p/b_test.rego", Line: 5, Message: "it is false"},
		{Name: "todo_test_c", Skipped: true},
	}
	wantText(t, render(t, Printer{}, func(p Printer) error { return p.PolicyTests(tests) }), `
fail  test_b   p/b_test.rego:5
      it is false
skip  todo_test_c
1 passed, 1 failed, 1 skipped
`)
}
