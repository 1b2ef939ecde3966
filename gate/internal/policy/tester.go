package policy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/open-policy-agent/opa/v1/ast"
	"github.com/open-policy-agent/opa/v1/tester"
	"github.com/open-policy-agent/opa/v1/topdown"
)

// TestResult is the outcome of one Rego test. Its fields are those of gate.PolicyTest.
type TestResult struct {
	Name, File      string
	Line            int
	Passed, Skipped bool
	Message         string
}

// Test runs the tests of the custom policies, with the built-in functions of a real check.
func (c *Config) Test(ctx context.Context) ([]TestResult, error) {
	if len(c.policyDirs) == 0 {
		return nil, errors.New("there are no custom policies; name their folder under policies in " + ConfigName + ", or with --policy")
	}
	if _, err := c.compileCustom(); err != nil {
		return nil, err
	}
	modules, err := c.customModules()
	if err != nil {
		return nil, err
	}
	for _, file := range c.customTests {
		if modules[file.name], err = parseModule(file.name, file.text, true); err != nil {
			return nil, located(err)
		}
	}
	return runTests(ctx, newCompiler(), modules)
}

func runTests(ctx context.Context, compiler *ast.Compiler, modules map[string]*ast.Module) ([]TestResult, error) {
	outcomes, err := tester.NewRunner().SetCompiler(compiler.WithEnablePrintStatements(true)).SetModules(modules).
		RaiseBuiltinErrors(true).CapturePrintOutput(true).EnableTracing(true).RunTests(ctx, nil)
	if err != nil {
		return nil, located(err)
	}
	var results []TestResult
	for outcome := range outcomes {
		results = append(results, TestResult{
			Name: strings.TrimPrefix(outcome.Package, "data.") + "." + outcome.Name,
			File: outcome.Location.File, Line: outcome.Location.Row,
			Passed: outcome.Pass(), Skipped: outcome.Skip, Message: failure(outcome),
		})
	}
	slices.SortFunc(results, func(a, b TestResult) int { return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line)) })
	return results, ctx.Err()
}

// failure says why a test failed: its error, or the last of its own lines that was not true, and what it printed.
func failure(outcome *tester.Result) string {
	if outcome.Error != nil {
		return located(outcome.Error).Error()
	}
	if !outcome.Fail {
		return ""
	}
	message := "the test is not true"
	var furthest *ast.Location
	for _, event := range outcome.Trace {
		at := event.Location
		if event.Op == topdown.FailOp && at != nil && at.File == outcome.Location.File && at.Row >= outcome.Location.Row &&
			at.Offset < outcome.Location.Offset+len(outcome.Location.Text) && (furthest == nil || at.Row >= furthest.Row) {
			furthest = at
		}
	}
	if furthest != nil {
		message = regoPos(furthest).String() + ": not true: " + strings.Join(strings.Fields(string(furthest.Text)), " ")
	}
	return strings.TrimSpace(message + "\n" + string(outcome.Output))
}
