package gate

import (
	"context"

	"github.com/vargate/vargate/gate/internal/policy"
	"github.com/vargate/vargate/gate/internal/repo"
)

// Rule describes a built-in or custom rule.
type Rule struct {
	ID          string `json:"id"`
	Title       string `json:"title"`
	Description string `json:"description"`
	// Severity is Deny or Warn: the rule's own, or what the config makes it.
	Severity string `json:"severity"`
	// Commands holds some of "check", "audit" and "diff".
	Commands []string `json:"commands"`
	// Documentation is Markdown, with no heading of its own.
	Documentation string `json:"documentation"`
	Custom        bool   `json:"custom"`
}

// PolicyTest is the outcome of one test of a custom policy.
type PolicyTest struct {
	Name    string `json:"name"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Passed  bool   `json:"passed"`
	Skipped bool   `json:"skipped"`
	// Message says why it failed.
	Message string `json:"message,omitempty"`
}

// Rules lists the built-in rules and then the repo's own, each sorted by id.
func Rules(options Options) ([]Rule, error) {
	config, err := openPolicies(options)
	if err != nil {
		return nil, err
	}
	found, err := config.Rules()
	rules := make([]Rule, len(found))
	for i, rule := range found {
		rules[i] = Rule(rule)
	}
	return rules, err
}

// TestPolicies runs the _test.rego files of the custom policies. A test that fails is not an error.
func TestPolicies(ctx context.Context, options Options) ([]PolicyTest, error) {
	config, err := openPolicies(options)
	if err != nil {
		return nil, err
	}
	results, err := config.Test(ctx)
	tests := make([]PolicyTest, len(results))
	for i, result := range results {
		tests[i] = PolicyTest(result)
	}
	return tests, err
}

func openPolicies(options Options) (*policy.Config, error) {
	workspace, err := repo.Open(options.Dir, options.Env)
	if err != nil {
		return nil, err
	}
	return policy.LoadConfig(workspace, options.policySource())
}
