package walk_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate/internal/ansible/value"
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

// messages spells each debug step as MESSAGE/HOSTS, with a "?" if it may not be taken.
func messages(p *plan.Plan) string {
	var all []string
	for step := range p.Described() {
		if msg := step.Arg("msg"); msg != nil {
			all = append(all, fmt.Sprint(msg.Value.Str(), "/", step.Hosts().Len(), map[bool]string{false: "?"}[step.Sure()]))
		}
	}
	return strings.Join(all, " ")
}

func TestStepsFollowTheRun(t *testing.T) {
	for want, archive := range map[string]string{
		"a/2 b/2":       "- {debug: {msg: '{{ item }}'}, loop: [a, b]}",
		"one/1":         "- {debug: {msg: one}, when: inventory_hostname is match('web1')}\n- {debug: {msg: none}, when: false}",
		"fact/2?":       "- {debug: {msg: fact}, when: ansible_os_family == 'Debian'}",
		"set/2":         "- set_fact: {x: set}\n- debug: {msg: '{{ x }}'}",
		"last/2 then/2": "- {ping: {}, changed_when: true, notify: h}\n    - debug: {msg: last}\n  handlers: [{name: h, debug: {msg: then}}]",
		"saved/2":       "- block: [fail: {}, debug: {msg: skipped}]\n  rescue: [debug: {msg: saved}]",
		"a/2? b/2?":     "- include_tasks: 'os/{{ ansible_os_family }}.yml'\n-- os/a.yml --\n- debug: {msg: a}\n-- os/b.yml --\n- debug: {msg: b}",
	} {
		if strings.Contains(archive, "handlers") {
			archive = "- hosts: web\n  tasks:\n    " + archive
		}
		if got := messages(planOf(t, plan.Focus{Everything: true}, archive)); got != want {
			t.Errorf("got %q, want %q, in\n%s", got, want, archive)
		}
	}
}

func TestOnlyWhatAnOverrideReachesIsEvaluated(t *testing.T) {
	p := planOf(t, plan.Focus{Overrides: true}, "- debug: {msg: '{{ 1 + 1 }}'}\n- debug: {msg: '{{ v }}'}", "-e", "v=given")
	if got := messages(p); got != "given/2" || len(p.Steps) != 2 || p.Steps[0].Depth != plan.Passed {
		t.Errorf("got %q in %d steps", got, len(p.Steps))
	}
}

func TestWhatCannotBeReadIsAGap(t *testing.T) {
	for cause, archive := range map[value.Cause]string{
		value.NotInstalled: "- include_role: {name: acme.nginx}\n-- requirements.yml --\n- acme.nginx",
		value.RunTimeName:  "- {command: pick, register: picked}\n- include_tasks: '{{ picked.stdout }}'",
		value.NoKey:        "- include_tasks: shut.yml\n-- shut.yml --\n$ANSIBLE_VAULT;1.1;AES256\n3030",
	} {
		gaps := planOf(t, plan.Focus{Overrides: true}, archive).Gaps
		if !slices.ContainsFunc(gaps, func(gap value.Gap) bool { return gap.Cause == cause && gap.HidesTasks }) {
			t.Errorf("no gap hides tasks for the reason %s: %+v", cause, gaps)
		}
	}
}
