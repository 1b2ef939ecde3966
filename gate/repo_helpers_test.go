package gate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
)

func command(dir string, args ...string) gate.Options {
	return gate.Options{Dir: dir, Env: map[string]string{"HOME": dir + "/../home"}, Args: append([]string{"-i", "hosts.ini", "site.yml"}, args...)}
}

func mustCheck(t testing.TB, options gate.Options) *gate.Result {
	t.Helper()
	result, err := gate.Check(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// rulesOf lists the rules that fired, each warning with a "?" after it.
func rulesOf(result *gate.Result) string {
	var rules []string
	for _, finding := range result.Findings {
		if finding.Severity == gate.Warn {
			finding.Rule += "?"
		}
		rules = append(rules, finding.Rule)
	}
	slices.Sort(rules)
	return strings.Join(slices.Compact(rules), " ")
}
