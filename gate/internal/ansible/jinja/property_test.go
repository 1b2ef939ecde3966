package jinja_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// grammar has what each capital letter may stand for. The first two of each have no such letter.
type grammar map[byte][]string

// ofOverride makes expressions: S is a string, L a list, M a map and C a condition. No literal holds a 7, 8 or 9.
var ofOverride = grammar{
	'S': {
		"o", "o", "'a b'", "'/x,y'", "(S ~ S)", "(S + S)", "(S if C else S)", "(C | ternary(S, S))", "(S or S)", "(S and S)",
		"(S | upper)", "(S | title)", "(S | trim)", "(S | quote)", "(S | replace(S, S))", "(S | reverse)", "S[1:]", "S[::2]", "S[0]",
		`(S | regex_replace('(.)(.)', '\2\1\2'))`, "(S | regex_replace('[a ]', S))", "(S | regex_search('[^a]+') | string)",
		"(S | basename)", "(S | dirname)", "(S | normpath)", "(S | indent(S, true))", "(S | comment)", "(S | center(12))",
		"(S | truncate(4, true, S, 0))", "(S | regex_escape)", "(S | default(S, true))", "(S | b64encode | b64decode)", "(S * 2)",
		"('%s-%.2s' % (S, S))", "'{}:{:>6}'.format(S, S)", "S.strip('a')", "S.zfill(6)", "S.join(L)", "(L | join(S))", "(L | first)",
		"(L | last)", "(L | max)", "(L | string)", "(L | path_join)", "(M | to_json)", "(M | to_nice_yaml)", "(M | string)", "M.k",
		"(M[S] | default(S))", "M.get(S, S)", "(S | int | string)", "(S | urlsplit('path'))", "lookup('list', S, S)",
	},
	'L': {
		"[o]", "['z']", "[S, S]", "(L + L)", "S.split()", "S.split(',')", "(S | list)", "(S | regex_findall('..'))", "(L | sort)",
		"(L | unique)", "(L | reverse)", "(L | select('search', 'a'))", "(L | reject('eq', S))", "(L | map('upper'))",
		"(L | map('replace', 'a', S))", "(L | union(L))", "(L | difference(L))", "(L | intersect(L))", "([L, [L]] | flatten)",
		"(L | zip(L) | map('join'))", "(L | product(L) | map('last'))", "(L | batch(2) | first)", "L[1:]", "(M.values() | list)",
		"(M | list)", "(M | dict2items | map(attribute='value'))", "([M, M] | selectattr('k', 'search', 'a') | map(attribute='k'))",
		"(L | to_json | from_json)", "(L if C else L)", "q('items', L, S)",
	},
	'M': {
		"{'k': o}", "{'k': 'v'}", "{'k': S, S: S}", "(M | combine(M, recursive=true))", "dict(M, j=S)", "(M | dict2items | items2dict)",
		"(M | to_nice_yaml | from_yaml)", "(M if C else M)",
	},
	'C': {"(o == 'a')", "true", "(S in L)", "(S is search('a'))", "(L | length > 1)", "(C and C)", "(C or C)", "(not C)"},
}

var frames = []string{
	"{{ S }}", "{{ L }}", "{{ M }}", "a {{ S }} {{ L }}", "{% if C %}{{ S }}{% else %}b{{ S }}{% endif %}",
	"{% for i in L if C %}{{ i }}{{ loop.previtem | default(S) }}{% else %}{{ S }}{% endfor %}",
	"{% set l = [] %}{% for i in L %}{% if C %}{{ l.append(i) }}{% endif %}{% endfor %}{{ l }}",
	"{% set d = {} %}{% for k, v in M.items() %}{{ d.setdefault(k, []).append(v) }}{% endfor %}{{ d }}",
	"{% set ns = namespace(a='', b=S) %}{% for i in L %}{% set ns.a = ns.b %}{% set ns.b = i %}{% endfor %}{{ ns.a }}",
	"{% macro m(x) %}({{ x }}){% endmacro %}{% set t | upper %}{{ m(S) }}{% endset %}{{ t }}",
}

func (g grammar) expand(random *rand.Rand, text string, depth int) string {
	var out strings.Builder
	for i := range len(text) {
		switch choices := g[text[i]]; {
		case choices == nil:
			out.WriteByte(text[i])
		case depth == 0:
			out.WriteString(choices[random.IntN(2)])
		default:
			out.WriteString(g.expand(random, choices[random.IntN(len(choices))], random.IntN(depth)))
		}
	}
	return out.String()
}

// Every digit of the override that reaches a result is in a stretch with its mark. And if the override is
// not known at all, the result still has its mark.
func TestMarkedTextIsAlwaysMarked(t *testing.T) {
	random, reached := rand.New(rand.NewPCG(1, 2)), 0
	origin := &value.Origin{Name: "o"}
	flows := func(marks value.Marks) bool { return len(marks.Flowing()) > 0 }
	with := func(o *value.Value) *testEnv {
		return &testEnv{variables: map[string]*value.Value{"o": o.With(value.MarkOf(origin))}}
	}
	const rounds = 5000
	for range rounds {
		text := ofOverride.expand(random, frames[random.IntN(len(frames))], 6)
		override := []string{"789", "7 8,9", "/7/'8", " 7: 8\n9"}[random.IntN(4)]
		result, shows := render(t, with(value.NewString(override)), text), false
		result.Walk(func(leaf *value.Value) {
			if leaf.Kind == value.List || leaf.Kind == value.Map {
				return
			}
			for _, part := range leaf.TextParts() {
				if strings.ContainsAny(part.Text, "789") {
					if shows = true; !flows(part.Marks) || !flows(leaf.Marks) {
						t.Fatalf("with o=%q, %s\ngives %s", override, text, sketch(result))
					}
				}
			}
		})
		if !shows || result.Missing() != nil {
			continue
		}
		reached++
		unknown := render(t, with(value.NewUnknown(value.Fact.Because("a fact"), nil)), text)
		if !flows(unknown.AllMarks()) {
			t.Fatalf("with o=%q, %s\ngives %s\nand with o unknown, %s", override, text, sketch(result), sketch(unknown))
		}
		if !slices.ContainsFunc(unknown.Alternatives(), func(one *value.Value) bool { return one.Missing() != nil }) {
			t.Fatalf("with o unknown, %s\nis guessed to be %s", text, sketch(unknown))
		}
	}
	if reached < rounds/3 {
		t.Errorf("the override reached only %d of %d results", reached, rounds)
	}
}
