package report

import (
	"encoding/xml"
	"testing"

	"github.com/vargate/vargate/gate"
)

func TestJUnit(t *testing.T) {
	warnMode := denied()
	warnMode.Mode = gate.Warn
	for name, test := range map[string]struct {
		report string
		counts [4]int // tests, failures, errors, skipped
	}{
		"clean":     {renderResult(t, JUnit, &gate.Result{Verdict: gate.Allow}), [4]int{1, 0, 0, 0}},
		"denied":    {renderResult(t, JUnit, denied()), [4]int{3, 2, 0, 1}},
		"warn mode": {renderResult(t, JUnit, warnMode), [4]int{3, 0, 0, 2}},
		"hostile":   {renderResult(t, JUnit, everywhere(hostile)), [4]int{2, 2, 0, 0}},
		"failure":   {renderFailure(t, JUnit, hostile), [4]int{1, 0, 1, 0}},
	} {
		var decoded struct {
			Suite junitSuite `xml:"testsuite"`
		}
		if err := xml.Unmarshal([]byte(test.report), &decoded); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		suite := decoded.Suite
		if got := [4]int{suite.Tests, suite.Failures, suite.Errors, suite.Skipped}; got != test.counts || len(suite.Cases) != suite.Tests {
			t.Errorf("%s: counts %v for %d cases, want %v", name, got, len(suite.Cases), test.counts)
		}
	}
	wantParts(t, renderResult(t, JUnit, denied()), `classname="vargate.indirect-connection"`, "It can reroute the deploy.")
}
