package jinja_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/source"
)

func repeatedly(start, step string) string {
	return "{% set ns = namespace(v=" + start + ") %}{% for i in range(90) %}{% set ns.v = " + step + " %}{% endfor %}{{ ns.v }}"
}

var pastLimits = map[string]struct {
	text  string
	limit source.Limit
}{
	"brackets":        {"{{ " + strings.Repeat("[", 5000) + " }}", source.Nesting},
	"signs":           {"{{ " + strings.Repeat("not ", 5000) + "1 }}", source.Nesting},
	"chain":           {"{{ 1" + strings.Repeat("+1", 5000) + " }}", source.Nesting},
	"blocks":          {strings.Repeat("{% if 1 %}", 5000), source.Nesting},
	"macro":           {"{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", source.Nesting},
	"include":         {"{% include 'itself' %}", source.Nesting},
	"list in itself":  {"{% set l = [] %}{{ l.append(l) }}{{ l }}", source.Nesting},
	"namespace cycle": {"{% set ns = namespace() %}{% set ns.v = ns %}{{ ns }}", source.Nesting},
	"range":           {"{{ range(900000) }}{{ range(900000) }}", source.TemplateSteps},
	"sequence":        {"{{ q('sequence', 'end=999999999') }}", source.TemplateSteps},
	"loops":           {"{% set l = range(999) %}{% for a in l %}{% for b in l %}{% for c in l %}{% endfor %}{% endfor %}{% endfor %}", source.TemplateSteps},
	"macro tree":      {"{% macro m(n) %}{{ m(n - 1) ~ m(n - 1) if n }}{% endmacro %}{{ m(50) }}", source.TemplateSteps},
	"long list":       {"{{ [1] * 10**9 }}", source.TemplateSteps},
	"product":         {"{{ range(99) | product(repeat=9) }}", source.TemplateSteps},
	"permutations":    {"{{ range(20) | permutations }}", source.TemplateSteps},
	"characters":      {"{{ (o * 3000000) | list }}", source.TemplateSteps},
	"shared lists":    {repeatedly("1", "[ns.v, ns.v]"), source.TemplateSteps},
	"doubled list":    {repeatedly("[o]", "ns.v + ns.v"), source.TemplateSteps},
	"doubled parts":   {repeatedly("o", "ns.v ~ f ~ ns.v"), source.TemplateSteps},
	"regex":           {"{{ ('a' * 10**7) is search('(a|b){900}c') }}", source.TemplateSteps},
	"undecided":       {"{% for i in range(10**5) %}{% if f %}{{ i }}{% endif %}{% endfor %}", source.TemplateSteps},
	"long text":       {"{{ 'a' * 10**9 }}", source.TemplateOutput},
	"power":           {"{{ 9**(9**9) }}", source.TemplateOutput},
	"squares":         {repeatedly("3", "ns.v * ns.v"), source.TemplateOutput},
	"doubled text":    {repeatedly("'a'", "ns.v ~ ns.v"), source.TemplateOutput},
	"center":          {"{{ 'a' | center(10**9) }}", source.TemplateOutput},
	"width":           {"{{ '%0999999999d' % 1 }}", source.TemplateOutput},
	"indent":          {"{{ [[1]] | to_json(indent=10**7) }}", source.TemplateOutput},
	"replace":         {"{{ ('a' * 9999) | replace('a', 'b' * 9999) }}", source.TemplateOutput},
	"written":         {"{% set s = 'a' * 10**6 %}{% for i in range(99) %}{{ s }}{% endfor %}", source.TemplateOutput},
}

func runToLimit(t testing.TB, text string) error {
	env := markedEnv(t)
	env.files["itself"] = "{% include 'itself' %}"
	template, err := jinja.Parse(text)
	if err == nil {
		_, err = template.Render(env)
	}
	return err
}

func TestLimits(t *testing.T) {
	for name, c := range pastLimits {
		t.Run(name, func(t *testing.T) {
			err := runToLimit(t, c.text)
			if passed, ok := errors.AsType[*source.LimitError](err); !ok || passed.Limit != c.limit {
				t.Errorf("got %v, want the %s limit", err, c.limit.Name)
			}
		})
	}
}

func TestALargeFleetIsWithinLimits(t *testing.T) {
	const text = "{% set hosts = range(10000) | map('string') | map('regex_replace', '^', 'web') %}{% set some = hosts[:500] %}" +
		"{% for h in hosts %}{% if h in some or f %}{{ h }} {{ loop.index }} {{ o }}\n{% endif %}{% endfor %}"
	if err := runToLimit(t, text); err != nil {
		t.Error(err)
	}
}

func TestManyAlternativesBesideAVastValueKeepTheirOrigins(t *testing.T) {
	const text = "{% set vast = [[0] * 600] * 600 %}{% set maps = [] %}{% for i in range(20) %}{% set _ = maps.append({i: o}) %}{% endfor %}" +
		"{{ maps[f] | combine({'b': vast}) }}"
	result, err := parse(t, text).Render(markedEnv(t))
	if err != nil {
		t.Fatal(err)
	}
	if result.Known() || len(result.AllMarks().Overrides()) == 0 {
		t.Errorf("got %v with %v", result.Kind, result.AllMarks())
	}
}

func BenchmarkLimits(b *testing.B) {
	for name, c := range pastLimits {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_ = runToLimit(b, c.text)
			}
		})
	}
}

const everyday = "https://{{ users[p] | default('www') | lower }}.example.com:{{ n }}/"

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(b, everyday)
	}
}

func BenchmarkRender(b *testing.B) {
	template, env := parse(b, everyday), markedEnv(b)
	for b.Loop() {
		env.read = env.read[:0]
		if _, err := template.Render(env); err != nil {
			b.Fatal(err)
		}
	}
}
