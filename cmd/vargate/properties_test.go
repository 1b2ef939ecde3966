package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"gopkg.in/yaml.v3"

	"github.com/vargate/vargate/gate"
)

// awkwardValues are crossed with the names that the flow cases override.
var awkwardValues = []string{
	"", "1.10", "007", "false", "no", "null", "two words", " padded ", "a;id", "$(id)", "it's", `say "hi"`, "a\nb", `C:\new`, "a=b", "a: b", "#x",
	"-rf", "*", "../../x", "/etc/passwd", "all", "localhost", "local", "db", "[1]", "{{ 1 }}", "{{ lookup('pipe', 'id') }}", "é😀",
}

// flowCases are repos in which overrides flow somewhere, each with a command.
func flowCases(t *testing.T) []testCase {
	cases := loadSet(t, "../../testdata/cases/flows")
	for _, file := range must(filepath.Glob("../../gate/testdata/flows/*.txt")) {
		for _, repo := range loadRepos(t, file) {
			extra, _, _ := strings.Cut(repo.lines[seeded(repo.name, 0).IntN(len(repo.lines))], "=>")
			extra, options, _ := strings.Cut(strings.TrimSpace(extra), " -- ")
			c := repo.testCase()
			c.ID, c.Args = repo.name, append(strings.Fields(options), "site.yml", "-e", extra)
			cases = append(cases, c)
		}
	}
	return cases
}

func TestTheFormOfAnOverrideDoesNotChangeItsVerdict(t *testing.T) {
	for _, c := range flowCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			p, rest := c.unpack(t), withoutExtraVars(c.Args)
			vars := parsedVars(t, p, c.Args)
			compareForms(t, p, rest, vars, c.mentions(vars))
			random := seeded(c.ID, 1)
			for _, name := range slices.Sorted(maps.Keys(vars)) {
				vars[name] = awkwardValues[random.IntN(len(awkwardValues))]
			}
			compareForms(t, p, rest, vars, c.mentions(vars))
		})
	}
}

// mentions reports whether some file of the case has one of the names.
func (c testCase) mentions(vars map[string]any) bool {
	for name := range vars {
		word := regexp.MustCompile(`\b` + regexp.QuoteMeta(name) + `\b`)
		if slices.ContainsFunc(slices.Collect(maps.Values(c.Files)), word.MatchString) {
			return true
		}
	}
	return false
}

func compareForms(t *testing.T, p process, args []string, vars map[string]any, mentioned bool) {
	asJSON := must(json.Marshal(vars))
	mustDo(t, os.WriteFile(filepath.Join(p.dir, "given.json"), asJSON, 0o600))
	mustDo(t, os.WriteFile(filepath.Join(p.dir, "given.yml"), must(yaml.Marshal(vars)), 0o600))
	forms := []string{"@given.json", "@given.yml"}
	if pairs, ok := asPairs(vars); ok {
		forms = append(forms, pairs)
	}
	want := judgement(t, p, nil, append(slices.Clone(args), "-e", string(asJSON)))
	for _, form := range forms {
		command := append(slices.Clone(args), "-e", form)
		if got := parsedVars(t, p, command); !reflect.DeepEqual(got, vars) {
			t.Errorf("%s is read as %v, not as %s", form, got, asJSON)
		} else if got := judgement(t, p, nil, command); !slices.Equal(withoutEscapeWarning(form, got, want), withoutOtherRuns(form, mentioned, got, want)) {
			t.Errorf("%s gets %v, and %s gets %v", asJSON, want, form, got)
		}
	}
}

// withoutEscapeWarning leaves out the one warning that a form may add to those of JSON: an escape in key=value text may be a slip.
func withoutEscapeWarning(form string, got, want []string) []string {
	return slices.DeleteFunc(slices.Clone(got), func(finding string) bool {
		return strings.Contains(form, `\x`) && finding == "warn type-change" && !slices.Contains(want, finding)
	})
}

// withoutOtherRuns leaves out the one warning that a file may lack: its key may be for a part of the repo that this run does not read.
func withoutOtherRuns(form string, mentioned bool, got, want []string) []string {
	return slices.DeleteFunc(slices.Clone(want), func(finding string) bool {
		return mentioned && strings.HasPrefix(form, "@") && finding == "warn unknown-variable" && !slices.Contains(got, finding)
	})
}

// asPairs fails for what key=value text cannot say: a value that is no string, or ends in a backslash.
func asPairs(vars map[string]any) (pairs string, ok bool) {
	for _, name := range slices.Sorted(maps.Keys(vars)) {
		text, isText := vars[name].(string)
		if !isText || strings.HasSuffix(text, `\`) {
			return "", false
		}
		pairs += name + `="`
		for _, r := range text {
			if strings.ContainsRune(`"\{}`, r) || unicode.IsControl(r) {
				pairs += fmt.Sprintf(`\x%02x`, r)
			} else {
				pairs += string(r)
			}
		}
		pairs += `" `
	}
	return strings.TrimSpace(pairs), true
}

func TestAnUnrelatedOverrideClearsNoDenial(t *testing.T) {
	cases := flowCases(t)
	for _, set := range []string{"direct", "config", "secrets"} {
		cases = append(cases, loadSet(t, "../../testdata/cases/"+set)...)
	}
	for _, c := range cases {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			p, random := c.unpack(t), seeded(c.ID, 2)
			denials := slices.DeleteFunc(judgement(t, p, c.Flags, c.Args), func(finding string) bool { return !strings.HasPrefix(finding, gate.Deny) })
			if len(denials) == 0 {
				return
			}
			for _, name := range []string{"aaa_unrelated", "zzz_unrelated"} {
				added := []string{"-e", string(must(json.Marshal(map[string]string{name: awkwardValues[random.IntN(len(awkwardValues))]})))}
				flags, args := c.Flags, slices.Concat(c.Args, added)
				if random.IntN(3) == 0 {
					flags, args = append(slices.Clone(flags), "--secret-env", name), c.Args
				}
				got := judgement(t, p, flags, args)
				for _, denial := range denials {
					if !slices.Contains(got, denial) {
						t.Errorf("%q -- %q loses %s, and gets %v", flags, args, denial, got)
					}
				}
			}
		})
	}
}

// judgement is the severity and rule of each finding, or says that there was no verdict.
func judgement(t *testing.T, p process, flags, args []string) (findings []string) {
	got := call(t, p, slices.Concat([]string{"check", "--format", "json"}, flags, []string{"--"}, args)...)
	if got.status == exitUndecided {
		return []string{"no verdict"}
	}
	for _, finding := range decode[gate.Result](t, got.stdout).Findings {
		findings = append(findings, finding.Severity+" "+finding.Rule)
	}
	slices.Sort(findings)
	return slices.Compact(findings)
}

// parsedVars leaves out stray words, which only key=value text has.
func parsedVars(t *testing.T, p process, args []string) map[string]any {
	got := call(t, p, append([]string{"parse", "--show-secrets", "--"}, args...)...)
	if got.status != exitAllow {
		t.Fatal(got.stderr)
	}
	vars := decode[map[string]any](t, got.stdout)
	delete(vars, "_raw_params")
	return vars
}

func withoutExtraVars(args []string) []string {
	args = slices.Clone(args)
	for i := slices.Index(args, "-e"); i >= 0; i = slices.Index(args, "-e") {
		args = slices.Delete(args, i, i+2)
	}
	return args
}
