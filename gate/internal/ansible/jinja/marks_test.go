package jinja_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func markedAs(name string, v *value.Value) *value.Value {
	return v.With(value.MarkOf(&value.Origin{Name: name}))
}

// hosts is an Object that fails a test which forces it.
type hosts struct {
	t       testing.TB
	entries *value.Value
}

func (h hosts) Get(key *value.Value) *value.Value {
	if !key.Known() {
		return value.NewUnknown(value.NotModelled.Because("some host"), nil)
	}
	entry := h.entries.Get(key.Text)
	if entry == nil {
		return value.NewUndefined(key.Text)
	}
	if entry.Kind == value.Map {
		return value.NewObject(hosts{h.t, entry})
	}
	return entry
}

func (h hosts) Whole() *value.Value {
	h.t.Error("an Object was forced")
	return h.entries
}

// markedEnv has the known overrides o, p, off and n, the unknown facts f and g, and the sealed value s.
func markedEnv(t testing.TB) *testEnv {
	return &testEnv{
		variables: map[string]*value.Value{
			"o":        markedAs("o", value.NewString("a b")),
			"p":        markedAs("p", value.NewString("prod")),
			"off":      markedAs("off", value.NewBool(false)),
			"n":        markedAs("n", value.NewInt(2)),
			"f":        markedAs("f", value.NewUnknown(value.Fact.Because("a fact"), nil)),
			"g":        markedAs("g", value.NewUnknown(value.Fact.Because("a fact"), nil)),
			"s":        markedAs("s", &value.Value{Kind: value.Encrypted, Text: "ciphertext"}),
			"users":    data(t, "{prod: root, dev: me}"),
			"hostvars": value.NewObject(hosts{t, data(t, "{prod: {ip: one}, dev: {}}")}),
		},
		files: map[string]string{
			"part":   "<{{ o }}{{ local }}>",
			"macros": "{% macro wrap(x) %}({{ x }}){% endmacro %}{% set top = p %}",
			"base":   "[{% block body %}base {{ p }}{% endblock %}]",
		},
	}
}

var viaSigns = [...]string{value.Text: "", value.Quoted: "'", value.Inert: "#", value.Choice: "?"}

func spell(marks value.Marks) string {
	var names []string
	for _, mark := range marks {
		names = append(names, mark.Origin.Name+viaSigns[mark.Via])
	}
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ",")
}

// sketch spells a value with its marks: <o:text> for marked text, <f:…> for a hole, and @o? for what only chose.
func sketch(v *value.Value) string {
	choices := ""
	if only := v.Marks.Where(func(mark value.Mark) bool {
		return mark.Via == value.Choice && !slices.ContainsFunc(v.Marks.Flowing(), func(other value.Mark) bool { return other.Origin == mark.Origin })
	}); len(only) > 0 {
		choices = " @" + spell(only)
	}
	var pieces []string
	for _, item := range v.Items {
		pieces = append(pieces, sketch(item))
	}
	for _, entry := range v.Entries() {
		pieces = append(pieces, sketch(entry.Key)+": "+sketch(entry.Value))
	}
	switch {
	case v.Kind == value.List:
		return "[" + strings.Join(pieces, ", ") + "]" + choices
	case v.Kind == value.Map:
		return "{" + strings.Join(pieces, ", ") + "}" + choices
	case pieces != nil:
		return "(" + strings.Join(pieces, " | ") + ")" + choices
	case v.Kind > value.Unknown:
		return v.Kind.String() + " " + sketchText(v) + choices
	}
	return sketchText(v) + choices
}

func sketchText(v *value.Value) (text string) {
	for _, part := range v.TextParts() {
		if part.Hole {
			part.Text = "…"
		}
		if marks := part.Marks.Flowing(); len(marks) > 0 {
			part.Text = "<" + spell(marks) + ":" + part.Text + ">"
		}
		text += part.Text
	}
	return text
}

func checkSketches(t *testing.T, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if got := sketch(render(t, markedEnv(t), c[0])); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestTextKeepsEachStretchItsOrigin(t *testing.T) {
	checkSketches(t, [][2]string{
		{"x {{ o }} {{ f }}", "x <o:a b> <f:…>"},
		{"{{ 'x' + o + f ~ n }}", "x<o:a b><f:…><n:2>"},
		{"{{ ['x', o, s] | join(p) }}", "x<p:prod><o:a b><p:prod><s:…>"},
		{"{{ '%s:%03d:%s:%d' % (o, n, f, g) }}", "<o:a b>:<n:002>:<f:…>:<g#:…>"},
		{"{{ '{}={v}'.format(p, v=f) }}", "<p:prod>=<f:…>"},
		{"{{ (' x' ~ o ~ f ~ 'y ') | trim | upper }}", "X<o:A B><f:…>Y"},
		{"{{ ('x ' ~ o) | replace(' ', p) }}", "x<p:prod><o:a><p:prod><o:b>"},
		{"{{ 'x prod' | replace(p, 'y') }}", "x y @p?"},
		{`{{ ('x' ~ p) | regex_replace('(.)(..).*', '\2\1\2-' ~ n) }}`, "<p:pr>x<p:pr>-<n:2>"},
		{"{{ ('x ' ~ o).split() }}", "[x, <o:a>, <o:b>] @o?"},
		{"{{ ('/srv/' ~ p) | dirname }}", "/srv @p?"},
		{"{{ ('/srv/x' ~ p)[5:8] }}", "x<p:pr>"},
		{"{{ o | quote }}", "<o:'a b'>"},
		{"{{ ('x' ~ o) | quote }}", "'x<o:a b>'"},
		{"{{ ['x', p, f] | string }}", "['x', '<p:prod>', <f:…>]"},
		{"{{ {'k': p, 'l': f} | to_json }}", `{"k": "<p:prod>", "l": <f:…>}`},
		{"{{ {'k': p, 'l': 1} | to_yaml }}", "{k: <p:prod>, l: 1}\n"},
		{"{{ {'k': p, 'l': 'x'} | to_json | from_json }}", "{k: <p:prod>, l: x} @p?"},
		{"{{ ('[x, ' ~ (o | replace(' ', ',')) ~ ']') | from_yaml }}", "[<o:x>, <o:a>, <o:b>] @o?"},
		{"{{ n + 1 }}", "<n:3>"},
		{"{{ p | b64encode }}", "<p:cHJvZA==>"},
	})
}

func TestRearrangingDoesNotSmear(t *testing.T) {
	checkSketches(t, [][2]string{
		{"{{ ['x', p, f] | first }}", "x"},
		{"{{ ['x', p] | sort }}", "[<p:prod>, x] @p?"},
		{"{{ ['x', p, nope] | select('defined') }}", "[x, <p:prod>] @p?"},
		{"{{ [{'a': p, 'b': f}] | map(attribute='a') }}", "[<p:prod>]"},
		{"{{ {'a': f, 'b': 1} | combine({'c': p}) }}", "{a: <f:…>, b: 1, c: <p:prod>}"},
		{"{{ {'a': f} | dict2items }}", "[{key: a, value: <f:…>}]"},
		{"{{ ['x', f] | zip([p, 1]) }}", "[[x, <p:prod>], [<f:…>, 1]]"},
		{"{{ [p] + f }}", "([<p:prod>] | <f,p:…>)"},
		{"{{ [{'a': f, 'b': 1, 'c': p}, {'a': g, 'b': 2}] | selectattr('a') | map(attribute='b') }}", "([1, 2] | … @f?,g?) @f?,g?,p?"},
		{"{{ [{'a': f, 'b': 1, 'c': p}, {'a': g, 'b': 2}] | json_query('[?a]') | json_query('[].b') }}", "([1, 2] | … @f?,g?,p?) @f?,g?,p?"},
	})
}

func TestPickingIsAChoice(t *testing.T) {
	checkSketches(t, [][2]string{
		{"{{ users[p] }}", "root @p?"},
		{"{{ users.get(o, 'x') }}", "x @o?"},
		{"{{ 'a' if off else 'b' }}", "b @off?"},
		{"{% if off %}a{% endif %}b", "b @off?"},
		{"{% set x = 1 %}{% if off %}{% set x = 2 %}{% endif %}{{ x }}", "1 @off?"},
		{"{{ off | ternary(o, p) }}", "<p:prod> @off?"},
		{"{{ [p == 'x', p in users, o | length, off | bool, o is defined] }}", "[False @p?, True @p?, 3 @o?, False @off?, True @o?]"},
		{"{{ p | default(o) }}", "<p:prod>"},
		{"{{ off and f }}", "<off:False>"},
		{"{{ f and false }}", "False"},
		{"{{ f == 1 or true }}", "True"},
		{"{{ 'a' if f or 1 else 'b' }}", "a"},
		{"{{ f or true }}", "(<f:…> | True @f?)"},
	})
}

func TestNothingIsGuessed(t *testing.T) {
	checkSketches(t, [][2]string{
		{"{{ ('a' if f else p) | upper }}", "(A @f? | <p:PROD>) @f?"},
		{"x{% if f %}{{ p }}{% endif %}", "(x<p:prod> | x @f?) @f?"},
		{"{% if f %}{% set p = 1 %}{% endif %}{{ p }}", "(1 @f? | <p:prod>) @f?"},
		{"{% set l = [] %}{% if f %}{{ l.append(p) }}{% endif %}{{ l }}", "([<p:prod>] | []) @f?"},
		{"{{ users[f] | default(p) }}", "(root @f? | me @f? | <p:prod> @f?) @f?"},
		{"{{ f | default(p) }}", "(<f:…> | <p:prod>)"},
		{"{{ ('x' ~ f) | default(p) }}", "x<f:…>"},
		{"{{ f.a[p] }}", "<f:…> @p?"},
		{"{% for i in f %}x{{ i | quote }}{% endfor %}", "(x<f':…>… | None @f?)"},
		{"{{ o | ipaddr(p) }}", "<o,p:…>"},
		{"{{ o is exists }}", "… @o?"},
		{"{{ [f | quote, f | int, s | hash, f | b64encode | b64decode, f - 1] }}", "[<f':…>, <f#:…>, <s#:…>, <f:…>, <f#:…>]"},
		{"{{ f | map('quote') | join(' ') }}", "<f':…>"},
		{"{{ f | quote | replace(o, p) }}", "<f,p:…> @o?"},
		{"{{ f | int(p) }}", "<f#,p:…>"},
		{"{{ f | int | mystery }}", "<f:…>"},
	})
}

func TestFailuresKeepWhatIsAroundThem(t *testing.T) {
	checkSketches(t, [][2]string{
		{"x {{ nope.a }} {{ o }}", "undefined x … <o:a b>"},
		{"{{ n / 0 }} {{ o }}", "invalid <n:…> <o:a b>"},
		{"{% if nope %}{{ o }}{% else %}{{ p }}{% endif %}", "undefined <o,p:…>"},
		{"{{ (nope ~ o) | default(p) }}", "undefined <p:…><o,p:a b>"},
	})
}

func TestObjectsAreNotForced(t *testing.T) {
	checkSketches(t, [][2]string{
		{"{{ hostvars[p].ip }}", "one @p?"},
		{"{{ hostvars[f].ip }}", "… @f?"},
		{"{{ hostvars.dev.get('ip', 'x') }} {{ hostvars.dev.ip | default('y') }} {{ hostvars.dev is defined }}", "x y True"},
		{"{{ ['prod', 'dev'] | map('extract', hostvars) | selectattr('ip', 'defined') | map(attribute='ip') }}", "[one]"},
	})
}

func TestOtherTemplates(t *testing.T) {
	checkSketches(t, [][2]string{
		{"{% set local = 1 %}{% include ['gone', 'part'] %}", "<<o:a b>1>"},
		{"a{% include 'gone' ignore missing %}", "a"},
		{"{% set local = p %}{% include 'gone' %}", "<p:…>"},
		{"{% import 'macros' as m %}{{ m.wrap(m.top) }}", "(<p:prod>)"},
		{"{% from 'macros' import wrap as w with context %}{{ w(o) }}", "(<o:a b>)"},
		{"{% extends 'base' %}lost{% block body %}{{ o }} {{ super() }}{% endblock %}", "[<o:a b> base <p:prod>]"},
		{"{% set l = [] %}{% for i in [1, 2, 3, 4] %}{% if i == 1 %}{% continue %}{% elif i == 3 %}{% break %}{% endif %}{% do l.append(i) %}{% endfor %}{{ l }}", "[2]"},
	})
}

func TestTextSurvivesWinding(t *testing.T) {
	for _, text := range []string{
		"{% set ns = namespace(seen=false) %}{% for i in f %}{% if ns.seen %}{{ p }}{% endif %}{% set ns.seen = true %}{% endfor %}",
		"{% set ns = namespace(a=1, b=1) %}{% for i in f %}{% set ns.a = ns.b %}{% set ns.b = p %}{% endfor %}{{ ns.a }}",
		"{% set ns = namespace() %}{% for i in [1] %}{% set ns.a = p %}{% if f %}{% break %}{% endif %}{% set ns.a = 1 %}{% endfor %}{{ ns.a }}",
		"{% set a, b = [], [] %}{{ (a if f else b).append(p) }}{{ a }}",
		"{% set a = [] %}{% set e = a if f else 1 %}{{ a.append(p) }}{{ e }}",
		"{% set d = {'k': []} %}{{ d[f].append(p) }}{{ d }}",
		"{% set l = [] %}{% set add = l.append %}{{ add(p) }}{{ l }}",
		"{% set l = [] %}{% for i in f %}{{ l.append(i ~ p) }}{% endfor %}{{ l | join }}",
		"{% set ns = namespace(a=1) %}{% set ns.a = p %}{{ ns }}",
		"{% macro m(x) %}{% if x is mapping %}{{ m(x.a) }}{% else %}{{ p }}{% endif %}{% endmacro %}{{ m(f) }}",
		"{% extends 'gone' %}{% block body %}{{ p }}{% endblock %}",
		"{{ 'x' | replace('x', *[p] + f) }}",
		"{{ {f: p}.k }}",
		"{% set a, b = [], [] %}{{ (a if f else b).append(p) }}{{ b }}",
		"{% set a, b = [], [] %}{% set e = a if f else b %}{{ b.append(p) }}{{ e }}",
		"{% set a = [] %}{% set e = [a] | shuffle %}{{ a.append(p) }}{{ e }}",
		"{{ {p: 1}.keys() - ['a'] }}",
	} {
		if marks := spell(render(t, markedEnv(t), text).AllMarks().Flowing()); !slices.Contains(strings.Split(marks, ","), "p") {
			t.Errorf("%s\nhas the marks %q, without p", text, marks)
		}
	}
}

func TestOnlyWhatRunsIsAsked(t *testing.T) {
	env := markedEnv(t)
	render(t, env, "{% set x = 1 %}{{ p or unread }}{{ lookup('a') if off }}\n{{ lookup('b', o, k=1) if f else q('c') }}")
	if want := []string{"p", "off", "f", "o"}; !slices.Equal(env.read, want) {
		t.Errorf("read %v, want %v", env.read, want)
	}
	if len(env.lookups) != 2 {
		t.Fatalf("got %d lookups, want one from each undecided branch", len(env.lookups))
	}
	if call := env.lookups[0]; call.Plugin.Text != "b" || sketch(call.Terms[0]) != "<o:a b>" || call.Line != 2 ||
		call.Options.Get("k") == nil || call.Locals.Get("x") == nil {
		t.Errorf("got the call %+v", call)
	}
}

func TestReasonsNameTheCauseAndNoValue(t *testing.T) {
	for text, want := range map[string]string{
		"{{ o | ipaddr }}":      "the filter ipaddr",
		"{{ [1, 2] | random }}": "the filter random",
		"{{ now() }}":           "the function now",
		"{{ s | upper }}":       "an encrypted value",
		"{{ users[o] }}":        "a key or index",
		"{{ [1] | map(p) }}":    "the filter map",
		"{{ p | from_json }}":   "the filter from_json got text that is not JSON",
	} {
		if got := render(t, markedEnv(t), text).Text; got != want {
			t.Errorf("%s: got the reason %q, want %q", text, got, want)
		}
	}
}

func TestBackslashes(t *testing.T) {
	for name, c := range map[string]struct {
		parse func(string) (*jinja.Template, error)
		text  string
		want  int64
	}{
		"variable":  {jinja.Parse, `{{ '\n' | length }}`, 2},
		"file":      {jinja.ParseFile, `{{ '\n' | length }}`, 1},
		"condition": {jinja.ParseExpression, `'\n' | length`, 1},
	} {
		template, err := c.parse(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := template.Render(&testEnv{}); err != nil || got.Int != c.want {
			t.Errorf("%s: got %v, %v, want %d", name, got, err, c.want)
		}
	}
}
