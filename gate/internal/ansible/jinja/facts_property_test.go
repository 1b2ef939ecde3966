package jinja_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// ofFacts adds facts to ofOverride, with K for a key, R for a list of maps, N for a map of maps, I for a number and V for anything.
var ofFacts = ofOverride.with(grammar{
	'S': {
		"text", "text", "M.k", "M.j", "M[K]", "L[0]", "L[-1]", "L[number]", "R[0].k", "N.k.j", "N[K].k", "M.get(K)", "M.get('j', S)",
		"(M.j | default(S))", "(K | extract(M))", "(K | extract(N, K))", "(M | dictsort)[0][1]", "(M | dict2items | last).key",
		"(M.items() | first | last)", "(M | json_query('k'))", "(L | min)", "(S | mandatory)", "(S | string)", "S[number:]",
		"(V | string)", "(V | to_json)", "(M | to_nice_yaml)", "(M | to_yaml | indent(2))", "((S ~ '\\n' ~ S) | indent(2))", "(V ~ V)", "S[:I]", "L[I]", "S.split(S)[I]", "S.replace(S, S)", "(S | lower)", "(S | split('a') | last)", "S.rstrip(S)",
		"(S | regex_replace('^(.*)a(.*)$', '\\\\2'))", "(S | splitext | first)", "('%s:%s' | format(V, V))", "S.partition('a')[2]", "(L | join)",
		"(R | json_query('[?k == `a`].j | [0]'))",
	},
	'L': {
		"words", "words", "(R | map(attribute=K))", "(R | map(attribute='j', default=S))", "(L | map('extract', M))", "(M.keys() | list)",
		"(R | json_query('[].k'))", "(L | select('in', L))", "(L | symmetric_difference(L))", "(L | map('default', S, true))", "L[:number]",
		"(R | map('dict2items') | flatten | map(attribute='value'))", "(N | dict2items | map(attribute='value.j'))", "(L * number)",
		"(L | zip_longest(L, fillvalue=S) | map('last'))", "(L | slice(2, S) | last)", "([L, L] | sum(start=L))", "(L | select)",
		"(range(I) | list)", "(L | map('regex_replace', '^', S))", "(L | reject('in', L))", "([V, V] | select('string'))", "([V, V] | flatten)", "S.splitlines()",
		"(R | json_query('[?k != `a`].j'))", "(R | json_query('[?j].[k, j][]'))", "(N | json_query('*.j'))",
	},
	'M': {
		"table", "table", "{'k': S, 'j': S}", "{'k': 'v', 'j': o}", "{K: S}", "(M | combine(M))", "(M | combine(R))", "(R | combine)", "N.k", "N[K]",
		"R[0]", "R[number]", "(R | first)", "(R | last)", "(R | max(attribute=K))", "dict(L | zip(L))", "(M | default(M))", "(M or M)",
		"(C | ternary(M, M))", "(R | items2dict(key_name='k', value_name='j'))", "(N | dict2items | first).value", "M.copy()",
		"(M | dict2items | selectattr('key', 'eq', K) | items2dict)", "(M | to_json | from_json)", "N.get(K, M)", "(M | dict2items | first)",
		"(R | groupby('k') | first | last | first)", "(S | community.general.dict_kv(K))", "(R | zip(R) | first | last)",
	},
	'C': {
		"flag", "flag", "(text == 'a')", "(K in M)", "(M.j is defined)", "(V == V)", "(V != V)", "(V is string)", "(V is mapping)", "V", "(V is none)",
		"(V is sequence)", "(V is number)", "(V is truthy)", "(V in L)", "(S in S)", "(S < S)", "(I > I)", "(I == I)", "(S is match(S))", "(V | bool)",
		"(L is subset(L))", "(L is any)", "([C, C] is all)", "(L is contains(S))", "S.startswith(S)", "S.endswith(S)", "(M in R)", "(I is even)",
		"((V | type_debug) == 'str')", "(I in [0, I])", "(V is defined)", "(V is boolean)", "(S is version('1', '>'))",
	},
	'I': {"1", "number", "(V | length)", "(S | int)", "(I + I)", "(I - 1)", "(I if C else I)", "(C | int)", "L.count(S)", "S.find(S)", "([I, I] | max)"},
	'V': {"o", "text", "S", "L", "M", "R", "N", "C", "I", "none", "M.get(K)", "(V if C else V)", "(V or V)", "(V | default(V, true))", "[V, V][I]"},
	'K': {"'k'", "'j'", "key", "(K if C else K)", "'value'"},
	'R': {
		"[{'k': o, 'j': 'a'}]", "rows", "[M, M]", "[M]", "(R + R)", "(R | sort(attribute=K))", "(R | unique)", "(R | unique(attribute=K))",
		"(R | selectattr(K, 'search', 'a'))", "(R | rejectattr(K, 'eq', S))", "(R | selectattr(K, 'defined'))", "([R, [M]] | flatten)", "(R | list)",
		"(R | reverse)", "R[1:]", "(R | union(R))", "(R | difference(R))", "(R | map('combine', M))", "(N.values() | list)", "(R if C else R)",
		"(N | dict2items | map(attribute='value'))", "(M | dict2items(key_name='k', value_name='j'))", "(M | dict2items)", "q('dict', M)",
		"q('items', R)", "q('list', M, M)", "(q('dict', N) | map(attribute='value'))", "(R | select)", "(R | product(R) | map('last'))",
		"(R | json_query('[?k == `a`]'))", "(R | json_query('[?j != k] | [?k]'))", "(R | json_query('[?k || j].{k: j, j: k}'))", "(N | json_query('[@.*][0][?j]'))",
	},
	'N': {
		"{'k': {'k': 'a', 'j': o}, 'j': {'k': o, 'j': 'b'}}", "tables", "{'k': M, 'j': M}", "{K: M}", "(N | combine(N))", "(N | combine(N, recursive=true))",
		"(R | rekey_on_member('k'))", "(N if C else N)", "(N | dict2items | items2dict)", "dict(N, j=M)",
	},
})

var factFrames = append([]string{
	"{{ M.k }}", "{{ M.j }}", "{{ M.k }}", "{{ M.j }}", "{{ M.value }}", "{{ R }}", "{{ N }}", "{{ C }}", "{% for r in R if C %}{{ r }}{% endfor %}",
	"{% if C %}{{ M }}{% endif %}{% if C %}{{ R }}{% endif %}", "{{ M }}{{ S if C else none }}", "{{ M.get(K) }}{{ L if C }}",
	"{% for r in R %}{{ r.k }}{% endfor %}", "{% for r in R if r.k != S %}{{ r.j }}{% endfor %}",
	"{% for k, v in N.items() %}{{ v.j }}{% endfor %}", "{% for k in M %}{{ k }}{% endfor %}",
	"{% set d = M %}{% set _ = d.update(M) %}{{ d.k }}", "{% set d = M %}{% if C %}{% set _ = d.update({K: S}) %}{% endif %}{{ d.j }}",
	"{% set l = R %}{% set _ = l.append(M) %}{{ l[-1].k }}", "{% set l = R %}{% set _ = l.extend(R) %}{{ (l | last).j }}",
	"{% set d = N %}{% set _ = d.k.update(M) %}{{ d.k.j }}", "{% set d = M %}{{ d.pop('k') }}", "{% set d = M %}{% set _ = d.setdefault(K, S) %}{{ d.j }}",
	"{% set ns = namespace(a=M) %}{% for r in R %}{% set ns.a = ns.a | combine(r) %}{% endfor %}{{ ns.a.k }}",
	"{% set ns = namespace(a=M) %}{% for r in R %}{% set ns.a = {'k': ns.a.j, 'j': r.k} %}{% endfor %}{{ ns.a.k }}",
	"{% set l = [] %}{% for r in R %}{% set _ = l.append({'k': r.j, 'j': r.k}) %}{% endfor %}{{ l[0].k }}",
	"{% set l = R %}{% for r in l %}{% set _ = r.update({'k': S}) %}{% endfor %}{{ l[0].k }}",
	"{{ V }}", "{{ V }}{{ V }}", "{% for i in L %}{% if C %}{% break %}{% endif %}{{ i }}{% endfor %}",
	"{% for r in R %}{% if r.k == S %}{% continue %}{% endif %}{{ r.j }}{% if not loop.last %},{% endif %}{% endfor %}",
	"{% set ns = namespace(a=S) %}{% for r in R %}{% if r.k == S %}{% set ns.a = r.j %}{% break %}{% endif %}{% endfor %}{{ ns.a }}",
	"{% set ns = namespace(a=false) %}{% for i in L %}{% if ns.a %}{{ S }}{% endif %}{% set ns.a = C %}{% endfor %}",
	"{% set l = [] %}{% for r in R %}{% for k in r %}{% set _ = l.append(r[k]) %}{% endfor %}{% endfor %}{{ l[I] }}",
	"{% set d = {} %}{% for r in R %}{% set _ = d.update({r.k: r}) %}{% endfor %}{{ d.a.j }}",
	"{% set a = [] %}{% set b = L %}{% set _ = (a if C else b).append(S) %}{{ [a, b] }}",
	"{% set a = [] %}{% set b = [] %}{% set c = a if C else b %}{% set _ = b.append(S) %}{% set _ = b.append(S) %}{{ [b, c] }}",
	"{% set a = {'k': []} %}{% set b = {'k': []} %}{% set _ = (C | ternary(a, b)).k.append(S) %}{% set _ = a.k.append(S) %}{{ [a, b] }}",
	"{% set a = M %}{% set b = {'k': a, 'j': M} %}{% set _ = b[K].update({'j': S}) %}{{ a.j }}",
	"{% set l = L %}{% if C %}{% set _ = l.pop() %}{% endif %}{% set _ = l.insert(I, S) %}{{ l | first }}",
	"{% macro m(d, x=S) %}{% set _ = d.update({'k': x}) %}{% endmacro %}{% set a = M %}{{ m(a) if C }}{{ a.k }}",
	"{% if C %}{% set x = V %}{% elif C %}{% set x = V %}{% endif %}{{ x | default(V) }}",
	"{% set d = M %}{% if C %}{% set d = M %}{% endif %}{{ d.k }}", "{% set a, b = [M, M] if C else R[:2] %}{{ b.j }}",
}, frames...)

// possibleFacts has some values that a host may give each fact.
const possibleFacts = `
text: [a, "", "b a", k]
key: [k, j]
number: [0, 1]
flag: [true, false]
words: [[], [a], [k, j, a]]
table: [{}, {k: a}, {k: b, j: a}]
rows: [[], [{k: a, j: b}], [{k: z, j: a}, {k: "", j: k}]]
tables: [{}, {k: {j: a}}, {j: {k: a, j: b}, a: {k: b, j: b}}]
`

func (g grammar) with(more grammar) grammar {
	for letter := range g {
		more[letter] = slices.Concat(g[letter], more[letter])
	}
	return more
}

// Whatever a template gives for some facts, its result with the facts unknown allows for that, and shows where the override's text is.
func TestUnknownFactsAllowForEveryResult(t *testing.T) {
	random, reached, possible := rand.New(rand.NewPCG(1, 2)), 0, data(t, possibleFacts)
	override := markedAs("o", value.NewString("789"))
	const rounds = 5000
	for range rounds {
		known, unknown := &testEnv{variables: map[string]*value.Value{"o": override}}, &testEnv{variables: map[string]*value.Value{"o": override}}
		facts := value.NewMapping(0)
		for _, fact := range possible.Entries() {
			name, given := fact.Key.Text, fact.Value.Items[random.IntN(len(fact.Value.Items))]
			facts.Put(name, given)
			known.variables[name] = given
			unknown.variables[name] = value.NewUnknown(value.Fact.Because("a fact"), value.MarkOf(&value.Origin{Kind: value.FromFact, Name: name}))
		}
		text := ofFacts.expand(random, factFrames[random.IntN(len(factFrames))], 2+random.IntN(5))
		actual, err := parse(t, text).Render(known)
		// These two put their separator beside whatever is unknown.
		if err != nil || actual.Missing() != nil || strings.Contains(text, "path_join") || strings.Contains(text, "lookup(") {
			continue
		}
		if showsOverride(actual) {
			reached++
		}
		if expected, err := parse(t, text).Render(unknown); err == nil && !allowsFor(expected, actual) {
			t.Errorf("%s\ngives %s\nwhich does not allow for %s\nwith %s", text, sketch(expected), sketch(actual), value.NewMap(facts).Repr())
		}
	}
	if reached < rounds/5 {
		t.Errorf("the override reached only %d of %d results", reached, rounds)
	}
}

func showsOverride(v *value.Value) bool { return strings.ContainsAny(v.Repr(), "789") }

func allowsFor(expected, actual *value.Value) bool {
	return slices.ContainsFunc(expected.Alternatives(), func(one *value.Value) bool {
		switch {
		case one.Kind == value.List:
			return actual.Kind == value.List && slices.EqualFunc(one.Items, actual.Items, allowsFor)
		case one.Kind == value.Map:
			return actual.Kind == value.Map && slices.EqualFunc(one.Entries(), actual.Entries(), func(a, b value.Entry) bool {
				return allowsFor(a.Key, b.Key) && allowsFor(a.Value, b.Value)
			})
		case showsOverride(actual) && !one.HoldsOverride():
			return false
		case one.Kind > value.Unknown:
			// An undefined argument fails a call whose input is unknown, though some inputs would never use it.
			return len(one.Marks) > 0
		case one.Known() && one.Kind != actual.Kind, one.Parts != nil && actual.Kind != value.String:
			return false
		}
		// A hole after the override stands for the further turns of a loop, too.
		pattern, held := "(?s)^", false
		for _, part := range one.TextParts() {
			switch held = held || len(part.Marks.Overrides()) > 0; {
			case !part.Hole:
				pattern += regexp.QuoteMeta(part.Text)
			case held:
				pattern += ".*"
			default:
				pattern += "[^789]*"
			}
		}
		return regexp.MustCompile(pattern + "$").MatchString(actual.Str())
	})
}
