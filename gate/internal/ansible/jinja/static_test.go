package jinja_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

var useNames = map[jinja.Use]string{
	jinja.UseOther: "other", jinja.UseTruth: "truth", jinja.UseWhole: "whole", jinja.UseText: "text",
	jinja.UseCompared: "compared", jinja.UseTested: "tested", jinja.UseIterated: "iterated",
	jinja.UseSearched: "searched", jinja.UseNumber: "number",
}

func spellReferences(template *jinja.Template) string {
	var spelt []string
	for _, r := range template.References() {
		path := strings.Join(append([]string{r.Name}, r.Path...), ".")
		spelt = append(spelt, strings.Join(append([]string{path}, r.Filters...), "|")+":"+useNames[r.Use])
	}
	return strings.Join(spelt, " ")
}

func TestReferences(t *testing.T) {
	for text, want := range map[string]string{
		"{{ a.b['c'][0] | ansible.builtin.default(d) | bool }}": "a.b.c.0|default|bool:whole d:other",
		"x{{ a }}{{ b ~ c }}":                                                               "a:text b:text c:text",
		"{{ a.b[k].c | int }}":                                                              "a.b:other k:other",
		"{{ (a | first).b | int }}":                                                         "a|first:other",
		"{{ a if not b | bool else c | d(0) | ternary(1, 2) }}":                             "a:whole b|bool:truth c|d:truth",
		"{{ [a == true, b > 1, c in d, e is defined] }}":                                    "a:truth b:number c:compared d:searched e:tested",
		"{{ a.get('b') }}{{ c.split(d) }}{{ range(e) }}":                                    "a.b:other c:other d:other e:number",
		"{% for i in a if i %}{{ i }}{{ loop.index }}{% endfor %}{{ i }}":                   "a:iterated i:text",
		"{% set a = a %}{{ a }}":                                                            "a:other",
		"{% if c %}{% set a, b = 1, 2 %}{% else %}{% set b = 1 %}{% endif %}{{ a }}{{ b }}": "c:truth a:text",
		"{% macro m(x, y=a) %}{{ x }}{{ b }}{% endmacro %}{{ m(1) }}":                       "a:other b:text",
		"{% if c %}{{ a }}{% else %}{{ b }}{% endif %}":                                     "c:truth a:whole b:whole",
	} {
		if got := spellReferences(parse(t, text)); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
	condition, err := jinja.ParseExpression("\nflag")
	if err != nil || spellReferences(condition) != "flag:truth" || condition.References()[0].Line != 2 {
		t.Errorf("got %v, %v", condition.References(), err)
	}
}

func TestLookupsAndIncludes(t *testing.T) {
	template := parse(t, "{% include ['a', b] %}{% import 'c' as c %}\n{{ lookup('ansible.builtin.file', 'x', y, ['z']) if false else q(name) ~ q('env', ['A']) ~ q('ini', 'a', file=b) }}")
	if got, want := fmt.Sprintf("%q %v", template.Includes(), template.Lookups()), `["a" "" "c"] [{file false  []} { true  []} {env true  []} {ini false a []}]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFeatures(t *testing.T) {
	const underscore = "[{call an attribute that starts with an underscore}]"
	for text, want := range map[string]string{
		"v{{ a.b | default('x') | lower }}{{ c.split('.')[0] if d is defined }}{# note #}": "[]",
		"{{ a | map('upper') | selectattr('b', 'eq', 1) | select }}":                       "[]",
		"{% if a %}{% set b = 1 %}{% endif %}":                                             "[{statement set}]",
		"{{ lookup('pipe', 'id') }}{{ q(a) }}":                                             "[{lookup pipe} {lookup }]",
		"{{ range(3) }}{{ a.append(1) }}{{ a.format(b) }}{{ a[b]() }}":                     "[{call range} {call append} {call format} {call }]",
		"{{ a.__class__ }}":                               underscore,
		"{{ a['_b'] }}":                                   underscore,
		"{{ a | map(attribute='b.__class__') }}":          underscore,
		"{{ a | selectattr('_b') }}":                      underscore,
		"{{ a | fileglob | attr('b') }}{{ a is exists }}": "[{filter attr} {filter fileglob} {filter exists}]",
		"{{ a | map('map', 'realpath') }}":                "[{filter realpath}]",
		"{{ a | rejectattr('b', 'file') }}":               "[{filter file}]",
		"{{ a | map(b) }}":                                "[{filter }]",
		"{{ a | map(*b) }}":                               "[{call arguments that are spread}]",
		"{{ vars.a }}{{ hostvars }}":                      "[{all-variables vars} {all-variables hostvars}]",
		"#jinja2:variable_start_string:'<'\n< q('a') }}":  "[{header #jinja2:} {lookup a}]",
		"{{ a b }}": "[{syntax expected the end of the tag, found a name}]",
	} {
		if features, err := jinja.FeaturesOf(text); err != nil || fmt.Sprint(features) != want {
			t.Errorf("%s\n got %v, %v\nwant %s", text, features, err, want)
		}
	}
}

func TestATemplateIsSafeForConcurrentUse(t *testing.T) {
	template, shared := parse(t, "{{ l.append(1) }}{{ l | join | regex_replace('1', '2') }}"), data(t, "[0]")
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			got, err := template.Render(&testEnv{variables: map[string]*value.Value{"l": shared}})
			if err != nil || got.Text != "02" || len(template.References()) != 2 {
				t.Errorf("got %v, %v", got, err)
			}
		})
	}
	group.Wait()
}

func TestSyntaxErrorsGiveTheLineAndNoText(t *testing.T) {
	for text, line := range map[string]int{
		"a\r\n{{ 'hunter2 }}": 2, "\n\n{% hunter2 %}": 3, "{{ a\nhunter2 }}": 2, "#jinja2: hunter2:1\n": 1, "#jinja2:trim_blocks:True\n{{ }}": 2,
	} {
		_, err := jinja.Parse(text)
		if fault, ok := errors.AsType[*jinja.SyntaxError](err); !ok || fault.Line != line || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want an error on line %d", text, err, line)
		}
	}
}
