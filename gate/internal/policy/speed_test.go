package policy

import (
	"strconv"
	"testing"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/source"
)

// largeRun has count overrides, each with a flow of the given effect.
func largeRun(count int, sink evidence.Sink, effect evidence.Effect) *evidence.Input {
	input := run()
	for i := range count {
		name := "name" + strconv.Itoa(i)
		place := source.Place{File: "site.yml", Line: i + 1}
		input.Overrides = append(input.Overrides, override(name, `"value"`))
		input.Flows = append(input.Flows, evidence.Flow{
			Place: place, From: "override", Name: name, Via: "text", Sink: sink, Effect: effect,
			Subject: "task", Hosts: 3, Places: 1, Files: []string{place.File}, Path: []source.Step{{Place: place, Note: "source text"}},
		})
	}
	return input
}

// BenchmarkJudge covers all that a check spends on policy: parsing, compiling and evaluating.
func BenchmarkJudge(b *testing.B) {
	mixed := largeRun(2000, evidence.Shell, evidence.Effect(shell.AddsOption))
	for i := range mixed.Flows {
		landing := landings[i%len(landings)]
		mixed.Flows[i].Sink, mixed.Flows[i].Effect = landing.sink, landing.effect
		mixed.Overrides[i].NameClass, mixed.Overrides[i].Read = nameClasses[i%len(nameClasses)], i%2 == 0
	}
	for _, c := range []struct {
		name  string
		input *evidence.Input
	}{
		{"allowed", run(override("app_env", `"hotfix"`))},
		{"denied", largeRun(1, evidence.Connection, evidence.Changes)},
		{"2000-allowed", largeRun(2000, evidence.Target, harmless)},
		{"2000-denied", largeRun(2000, evidence.Connection, evidence.Changes)},
		{"2000-mixed", mixed},
	} {
		config := load(b, nil)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				_, err := Prepare(b.Context(), config, "check").Judge(b.Context(), c.input)
				must(b, err)
			}
		})
	}
}

// BenchmarkEveryRule is the cost when no rule is left out.
func BenchmarkEveryRule(b *testing.B) {
	input, err := toTerm(run(override("app_env", `"hotfix"`)))
	must(b, err)
	for b.Loop() {
		_, err := judgeBuiltin(b.Context(), builtins(), input)
		must(b, err)
	}
}
