package jinja_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/jinja/builtin"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// inList gives an expression's value in a list, as testdata/record_expressions.py does: empty where it fails, and nil where it is not known.
func inList(t *testing.T, env *testEnv, version, expression string) *value.Value {
	t.Helper()
	of, err := release.Parse(version)
	if err != nil {
		t.Fatal(err)
	}
	result, err := parse(t, "{{ ["+expression+"] }}").RenderCounting(env, of, new(jinja.Usage))
	if err != nil {
		t.Fatal(err)
	}
	switch missing := result.Missing(); {
	case missing == nil:
		return result
	case builtin.Failed(missing):
		return value.NewList()
	}
	return nil
}

func TestExpressionsAgreeWithBothReleases(t *testing.T) {
	env := &testEnv{variables: recordedVariables(t)}
	for line := range strings.Lines(readTestdata(t, "expressions.jsonl")) {
		c := data(t, line)
		for _, version := range []string{"2.20", "2.16"} {
			want, got := cmp.Or(c.Get(version), c.Get("2.20")), inList(t, env, version, c.Get("expression").Text)
			givesUp := c.Get("unknown") != nil && slices.ContainsFunc(c.Get("unknown").Items, func(v *value.Value) bool { return v.Text == version })
			if givesUp != (got == nil) || got != nil && got.String() != want.String() {
				t.Errorf("on %s, %s\n got %v\nwant %s", version, c.Get("expression").Text, got, want)
			}
		}
	}
}

func TestEvaluatedFiltersKeepTheirOrigins(t *testing.T) {
	const flows, chooses, absent = "flows", "chooses", "absent"
	for _, c := range []struct{ override, expression, want string }{
		{"x", "[{'a': o, 'b': 1}] | json_query('[].a')", flows},
		{"x", "[{'a': o, 'b': 1}] | json_query('[].b')", absent},
		{"x", "[{'a': o, 'b': 1}] | json_query('[?a == `y`].b')", chooses},
		{"x", "[{'a': o}] | json_query('join(`-`, [].a)')", flows},
		{"x", "[{'a': o}] | json_query('to_string(@)')", flows},
		{"x", "{o: 1} | json_query('keys(@)')", flows},
		{"x", "{o: 1} | json_query('y')", chooses},
		{"x", "[o, 'y'] | json_query('max(@)')", chooses},
		{"7", "{'a': o} | json_query('to_number(a)')", flows},
		{"b", "{'b': 1} | json_query(o)", chooses},
		{"x", "[{'a': 'x', 'b': 1}] | json_query('[?a == `' ~ o ~ '`].b')", chooses},
		{"x", "{} | json_query('a || `' ~ o ~ '`')", flows},
		{"x", "{'a': 1} | json_query('{' ~ o ~ ': a}')", flows},
		{"10.0.0.1/8", "o | ansible.utils.ipaddr('address')", flows},
		{"10.0.0.1", "[o, '::1'] | ansible.utils.ipv6", chooses},
		{"a;b", "[o] | ansible.utils.ipwrap", flows},
		{"netmask", "'10.0.0.1/8' | ansible.utils.ipaddr(o)", chooses},
		{"5", "'10.0.0.0/8' | ansible.utils.ipaddr(o)", flows},
		{"5", "'10.0.0.0/8' | ansible.utils.nthhost(o)", flows},
		{"x", "60 | random(seed=o)", chooses},
		{"x", "[o] | random(seed=1)", flows},
		{"x", "['a', 'b'] | shuffle(seed=o)", chooses},
		{"xy", "o | shuffle(seed=1)", flows},
		{"2020", "(o | to_datetime('%Y')).year", flows},
		{"2020", "((o | to_datetime('%Y')) - ('2019' | to_datetime('%Y'))).days", flows},
		{"2020", "((o | to_datetime('%Y')) - ('2019' | to_datetime('%Y'))).total_seconds()", flows},
		{"a;%Y", "('2019' | to_datetime('%Y')).strftime(o)", flows},
	} {
		marks := value.MarkOf(&value.Origin{Name: "o"})
		result := inList(t, &testEnv{variables: map[string]*value.Value{"o": value.NewString(c.override).With(marks)}}, "2.20", c.expression)
		if result == nil || len(result.Items) == 0 {
			t.Errorf("%s has no value", c.expression)
			continue
		}
		got := absent
		if held := result.AllMarks(); len(held.Flowing()) > 0 {
			got = flows
		} else if len(held) > 0 {
			got = chooses
		}
		if got != c.want {
			t.Errorf("in %s the override %s, want %s", c.expression, got, c.want)
		}
		unknown := render(t, &testEnv{variables: map[string]*value.Value{"o": value.NewUnknown(value.Fact.Because("a fact"), marks)}}, "{{ "+c.expression+" }}").AllMarks()
		if c.want == flows && len(unknown.Flowing()) == 0 || c.want == chooses && len(unknown) == 0 {
			t.Errorf("%s loses an override that is not known", c.expression)
		}
	}
}

func TestWhatIsDrawnFromASecretIsNotShown(t *testing.T) {
	secret := value.NewString("hunter2").With(value.MarkOf(&value.Origin{Kind: value.FromSecret, Secret: true}))
	if got := inList(t, &testEnv{variables: map[string]*value.Value{"s": secret}}, "2.20", "'abcdef' | shuffle(seed=s) | join"); got != nil {
		t.Errorf("got %s", got)
	}
}
