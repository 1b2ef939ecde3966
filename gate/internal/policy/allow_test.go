package policy

import (
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
)

func TestFit(t *testing.T) {
	for _, c := range []struct{ entry, fits, misfits string }{
		{`{}`, `"{{x}}" null [] {"a":1}`, ``},
		{`{type: int, min: 1, max: 20}`, `"3" 3 "20"`, `0 "21" "3.0" 3.5 "03" "3\n" true [3] "{{x}}" 99999999999999999999`},
		{`{type: number}`, `1.5 "-2" "1e3"`, `"nan" "0x10" "1/2" "1e999999999" null`},
		{`{max: 1.5}`, `1.5 "1"`, `"a" 2`},
		{`{type: bool}`, `true "False" "no" 1`, `"maybe" null 2`},
		{`{type: string}`, `"a" 1 ""`, `[] null "{{x}}"`},
		{`{type: list, values: [a, b]}`, `[] ["a",["b"]]`, `"a" ["a","c"] ["{{a}}"]`},
		{`{type: map}`, `{}`, `[] "a"`},
		{`{values: [a, 3, false, 1.10]}`, `"a" 3 "3" false "false" "False" "1.10" {"a":3}`, `"A" 1.10 true 0 null [] {} {"b":3} "a\n"`},
		{`{values: [yes, null]}`, `true "yes" null`, `false "None"`},
		{`{pattern: '\d+|latest'}`, `"12" 12 "latest" [1,"2"]`, `"12\n" "1\n2" "1x" "xlatest" null`},
		{`{pattern: '(?m)^a$'}`, `"a"`, `"a\nb" "b\na"`},
		{`{pattern: '\Qa.b'}`, `"a.b"`, `"axb"`},
		{`{pattern: '.*'}`, `"a" true`, `"{{x}}" "{%x%}" ["{#"] "a\nb"`},
		{`{required: true}`, `"a" 0 false`, `"" null`},
	} {
		config := load(t, files{ConfigName: "allow: {x: " + c.entry + "}"})
		vets := strings.Contains(c.entry, "values") || strings.Contains(c.entry, "pattern")
		for i, list := range []string{c.fits, c.misfits} {
			for text := range strings.FieldsSeq(list) {
				o := annotate(t, config, run(override("x", text))).Overrides[0]
				if fits := i == 0; !o.Listed || (o.Misfit == "") != fits || o.Vetted != (fits && vets) {
					t.Errorf("%s against %s: misfit %q, vetted %v", text, c.entry, o.Misfit, o.Vetted)
				}
			}
		}
	}
}

func TestSealedValuesAreNeverVetted(t *testing.T) {
	config := load(t, files{ConfigName: "allow: {x: {pattern: '.*'}, y: {type: string}}"})
	sealed := value.GiveUp(value.NoKey.Because("encrypted"))
	input := run(evidence.Override{Name: "x", Source: "command"}, evidence.Override{Name: "x", Source: "secret-env"}, evidence.Override{Name: "y"})
	must(t, config.Annotate(input, []*value.Value{sealed, sealed, sealed}))
	for i, o := range input.Overrides {
		if o.Vetted || (o.Misfit != "") != (i == 0) {
			t.Errorf("%+v", o)
		}
	}
}

func runOf(playbooks string, overrides ...evidence.Override) *evidence.Input {
	input := run(overrides...)
	input.Run.Playbooks = strings.Fields(playbooks)
	return input
}

func TestPlaybookLists(t *testing.T) {
	config := load(t, files{ConfigName: `
allow:
  env: {values: [staging]}
playbooks:
  hotfix.yml:
    allow:
      env: {values: [production]}
      ticket: {required: true}
      ansible_user: {values: [root]}
`})
	ticket, production, root := override("ticket", "1"), override("env", `"production"`), connection("ansible_user", `"root"`)
	wantFindings(t, judge(t, config, runOf("hotfix.yml", ticket, production, root)))
	wantFindings(t, judge(t, config, runOf("site.yml", ticket)), "deny not-allowed ticket")
	wantFindings(t, judge(t, config, runOf("site.yml hotfix.yml", ticket)))
	wantFindings(t, judge(t, config, runOf("site.yml hotfix.yml", production, root)),
		"deny connection-override ansible_user", "deny invalid-value env", "deny invalid-value ticket")
	ticket.SecondReading = true
	wantFindings(t, judge(t, config, runOf("hotfix.yml", ticket)), "deny invalid-value ticket")
	wantError(t, config.Annotate(runOf("plays/hotfix.yaml"), nil), ":5: there is no playbook hotfix.yml; did you mean plays/hotfix.yaml?")
}
