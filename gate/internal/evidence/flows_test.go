package evidence_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/testrepo"
	"github.com/vargate/vargate/gate/internal/walk"
)

func planOf(t *testing.T, focus plan.Focus, archive string, args ...string) *plan.Plan {
	t.Helper()
	resolver, options := testrepo.Open(t, archive, args...)
	p, err := walk.Plan(resolver, options, focus)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func spelt(flows []evidence.Flow) string {
	var all []string
	for _, flow := range flows {
		all = append(all, fmt.Sprint(flow.Name, " ", flow.Sink, " ", flow.Effect, " ", flow.Hosts, "x", flow.Places, flow.List))
	}
	return strings.Join(all, "; ")
}

func TestOneCauseIsOneFlow(t *testing.T) {
	for archive, want := range map[string]string{
		"- shell: echo {{ v }}\n- raw: echo {{ v }}":                   "v shell adds-command 2x2 []",
		"- shell: echo {{ v | quote }}":                                "",
		"- {ping: {}, delegate_to: '{{ v }}'}":                         "v target adds-unknown-host 2x1 []",
		"- {ufw: {rule: deny}, when: ansible_local.hardened}":          "ansible_local protection decides 2x1 []",
		"- {shell: 'echo {{ ansible_fqdn }}', delegate_to: localhost}": "ansible_fqdn controller-shell unquoted 2x1 []",
	} {
		p := planOf(t, plan.Focus{Overrides: true, Facts: true}, archive, "-e", `{"v": "a; b"}`)
		if got := spelt(evidence.Follow(p, evidence.NewProtective(nil, nil)).Flows(nil, nil)); got != want {
			t.Errorf("got %q, want %q, in\n%s", got, want, archive)
		}
	}
}

func TestAFlowThatChangesNothingIsKeptAndSaysSo(t *testing.T) {
	const archive = "- ping:\n-- group_vars/web.yml --\n{ansible_port: '{{ port }}', port: 22}"
	for port, want := range map[string]string{"22": "port connection changes 2x1 [unchanged]", "23": "port connection changes 2x1 []"} {
		p := planOf(t, plan.Focus{Overrides: true}, archive, "-e", "port="+port)
		trace, options := evidence.Follow(p, evidence.NewProtective(nil, nil)), p.Options
		options.ExtraVars = nil
		without, err := walk.Plan(p.Resolver, options, trace.SettingsComparison().Focus)
		if got := spelt(trace.Flows(without, nil)); err != nil || got != want {
			t.Errorf("got %q, want %q (%v)", got, want, err)
		}
	}
}

func TestAnOutcomeHasWhatWasReplacedOnWhichHosts(t *testing.T) {
	p := planOf(t, plan.Focus{Overrides: true}, `
- debug: {var: doubled}
- set_fact: {v: late}
-- group_vars/web.yml --
{v: 1, doubled: "{{ v * 2 }}"}
-- host_vars/web2.example.com.yml --
v: 2
`, "-e", `{"v": 5}`)
	outcome := evidence.Follow(p, evidence.NewProtective(nil, nil)).Outcomes()["v"]
	if len(outcome.Replaced) != 2 || outcome.Replaced[0].Value.Int != 1 || outcome.Replaced[1].Value.Int != 2 || outcome.Replaced[1].Hosts.Len() != 1 {
		t.Errorf("replaced: %+v", outcome.Replaced)
	}
	if len(outcome.Derived) != 1 || outcome.Derived[0].Now.Value.Int != 10 || len(outcome.Silenced) != 1 {
		t.Errorf("derived: %+v, silenced: %+v", outcome.Derived, outcome.Silenced)
	}
}
