package jinja_test

import (
	"os"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func readTestdata(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// recorded returns the answers of ansible-core 2.20.3, which testdata/record.py wrote down.
func recorded(t testing.TB) (cases []*value.Value) {
	for line := range strings.Lines(readTestdata(t, "ansible.jsonl")) {
		cases = append(cases, data(t, line))
	}
	return cases
}

func recordedVariables(t testing.TB) map[string]*value.Value {
	variables := map[string]*value.Value{}
	for _, entry := range data(t, readTestdata(t, "variables.json")).Entries() {
		variables[entry.Key.Text] = entry.Value
	}
	return variables
}

func outcome(t *testing.T, env jinja.Env, text string) string {
	if _, err := jinja.Parse(text); err != nil {
		return "invalid"
	}
	result := render(t, env, text)
	if missing := result.Missing(); missing != nil {
		return missing.Kind.String()
	}
	return result.String()
}

// differences are the recorded cases where the gate means to answer otherwise.
var differences = map[string]string{
	// Go cannot express "before the last newline" in text of several lines.
	`{{ lines | regex_replace('e$', 'E') }}`: "unknown",
	`{{ lines | regex_replace('\n$', '') }}`: "unknown",
	// Older versions accept a string for a switch.
	"#jinja2: lstrip_blocks: \"true\"\n  {% if yes_ %}a{% endif %}": `"a"`,
	// Ansible counts none of a variable's elements until something else has read them.
	"{{ numbers.count(3) }}": "2",
	// Ansible copies some lists that it passes to a call. Sharing them all, as Jinja does, can lose no mark.
	"{% set all = [] %}{% for i in [1, 2] %}{% set row = [] %}{% set _ = all.append(row) %}{% set _ = row.append(i) %}{% endfor %}{{ all }}": "[[1],[2]]",
	"{% macro add(l, v) %}{{ l.append(v) }}{% endmacro %}{% set l = [] %}{{ add(l, 1) }}{{ add(l, 2) }}{{ l }}":                              "[1,2]",
}

func TestAgreesWithAnsible(t *testing.T) {
	env := &testEnv{variables: recordedVariables(t)}
	for _, c := range recorded(t) {
		text, want := c.Get("template").Text, ""
		if failure := c.Get("fails"); failure != nil {
			want = failure.Text
		} else {
			want = c.Get("value").String()
		}
		if ours, differs := differences[text]; differs {
			want = ours
		}
		if got := outcome(t, env, text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	for name, before := range recordedVariables(t) {
		if !value.Same(before, env.variables[name]) {
			t.Errorf("a template changed the shared variable %s", name)
		}
	}
}
