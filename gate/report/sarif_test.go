package report

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/open-policy-agent/opa/v1/rego"

	"github.com/vargate/vargate/gate"
)

// query evaluates a Rego expression, a handy way into deep JSON, and returns its value as JSON.
func query(t *testing.T, expression string, input any) string {
	t.Helper()
	results, err := rego.New(rego.Query(expression), rego.Input(input), rego.StrictBuiltinErrors(true)).Eval(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(results) == 0 {
		return "undefined"
	}
	value, _ := json.Marshal(results[0].Expressions[0].Value)
	return string(value)
}

func TestSARIF(t *testing.T) {
	result := denied()
	result.Findings = append(result.Findings, gate.Finding{Rule: "unknown-variable", File: "../out.yml", Path: []gate.Step{{File: "a b#.yml", Line: 4}}})
	printer := Printer{Format: SARIF, Version: "1.2.3", Catalog: []gate.Rule{{ID: "unknown-variable", Title: "Unread", Documentation: "# Doc"}}}
	log := raw(render(t, printer, func(p Printer) error { return p.Result(result) }))
	const uri = ".physicalLocation.artifactLocation.uri"
	for expression, want := range map[string]string{
		"tool.driver.version":                        `"1.2.3"`,
		"tool.driver.rules[0].fullDescription.text":  `"indirect-connection"`,
		"tool.driver.rules[1].shortDescription.text": `"Unread"`,
		"tool.driver.rules[1].help.markdown":         `"# Doc"`,
		"tool.driver.rules[2]":                       "undefined",
		"results[0].level":                           `"error"`,
		"results[0].locations[0]" + uri:              `"group_vars/east.yml"`,
		"results[1].level":                           `"warning"`,
		"results[1].message.text":                    `"nothing reads jmup\nDrop it.\nExcepted: Being renamed"`,
		"results[1].locations[0]" + uri:              `"site.yml"`,
		"results[2].locations[0]" + uri:              `"a%20b%23.yml"`,
		"results[2].ruleIndex":                       "1",

		"results[0].codeFlows[0].threadFlows[0].locations[0].location.message.text":                      `"-e jump_host"`,
		"results[0].codeFlows[0].threadFlows[0].locations[1].location.physicalLocation.region.startLine": "3",
	} {
		if got := query(t, "input.runs[0]."+expression, log); got != want {
			t.Errorf("%s = %s, want %s", expression, got, want)
		}
	}
}

func TestSARIFFailureDoesNotLookClean(t *testing.T) {
	log := renderFailure(t, SARIF, "site.yml:3: bad")
	wantParts(t, log, `"executionSuccessful": false`, "site.yml:3: bad")
	if strings.Contains(log, `"results"`) {
		t.Error(log)
	}
}

func TestSARIFFitsItsSchema(t *testing.T) {
	path := os.Getenv("VARGATE_SARIF_SCHEMA")
	if path == "" {
		t.Skip("set VARGATE_SARIF_SCHEMA to a copy of sarif-schema-2.1.0.json, as .ci/run does")
	}
	schema, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	faults := func(log string) string {
		return query(t, "json.match_schema(input.log, input.schema)[1]", map[string]string{"log": log, "schema": string(schema)})
	}
	for name, log := range map[string]string{
		"denied":  renderResult(t, SARIF, denied()),
		"clean":   renderResult(t, SARIF, &gate.Result{Verdict: gate.Allow}),
		"hostile": renderResult(t, SARIF, everywhere(hostile)),
		"failure": renderFailure(t, SARIF, hostile),
	} {
		if found := faults(log); found != "[]" {
			t.Errorf("%s: %s", name, found)
		}
	}
	if broken := strings.Replace(renderResult(t, SARIF, denied()), `"warning"`, `"mild"`, 1); faults(broken) == "[]" {
		t.Error("the validator accepts a level that SARIF lacks")
	}
}
