package gate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vargate/vargate/gate"
	"github.com/vargate/vargate/gate/internal/testrepo"
)

// Only the newer releases read an .ini file in an inventory folder.
func TestAnInventoryThatOneReleaseCannotReadGivesNoVerdict(t *testing.T) {
	for name, hosts := range map[string]string{"past a limit": "d[1:9000000]", "broken halfway": "d\n[broken"} {
		options := command(testrepo.LayOut(t, `- hosts: db
  tasks:
    - shell: echo {{ v }}
-- inv/a.yml --
all: {hosts: {a: {}}}
-- inv/b.ini --
[db]
`+hosts+"\n"))
		options.Args, options.Box = []string{"-i", "inv", "site.yml"}, "v=a;id"
		if _, err := gate.Check(t.Context(), options); err == nil || !strings.Contains(err.Error(), "inv/b.ini") {
			t.Errorf("%s: want an error that names inv/b.ini, got %v", name, err)
		}
		options.AnsibleVersion = "2.16"
		if got := denials(mustCheck(t, options)); got != "" {
			t.Errorf("%s: 2.16 ignores the file, but got %q", name, got)
		}
	}
}

const injectable = "- hosts: %s\n  tasks:\n    - shell: echo {{ v }}\n"

func TestTheVerdictComesFromTheReleasesThatRun(t *testing.T) {
	const (
		onlyINI = "-- inv/b.ini --\n[db]\nd\n"
		broken  = "-- inv/a.yml --\ndb: {hosts: {a: {}}}\n-- inv/b.ini --\n[db]\nd\n[broken\n"
		// With this, Ansible stops at a source that it cannot parse.
		strict = "-- ansible.cfg --\n[inventory]\nany_unparsed_is_failed = true\n"
	)
	for name, files := range map[string]string{
		"the older has no hosts": onlyINI, "the older refuses": onlyINI + strict, "the newer refuses": broken + strict,
		"the older parses nothing": onlyINI + "-- ansible.cfg --\n[inventory]\nunparsed_is_failed = true\n",
	} {
		options := command(testrepo.LayOut(t, fmt.Sprintf(injectable, "db")+files))
		options.Args = []string{"-i", "inv", "site.yml"}
		for box, want := range map[string]string{"v=a;id": "shell-injection", "v=word": ""} {
			options.Box = box
			if got := rulesOf(mustCheck(t, options)); got != want {
				t.Errorf("%s, %s: got %q, want %q", name, box, got, want)
			}
		}
		options.Box = ""
		if _, err := gate.Audit(t.Context(), options); err != nil {
			t.Errorf("%s: audit: %v", name, err)
		}
	}
	options := command(testrepo.LayOut(t, fmt.Sprintf(injectable, "db")+"-- inv/a.yml --\ndb: {hosts: {a: {}}}\n-- inv/b.ini --\nd[1:9000000]\n"+strict))
	options.Args = []string{"-i", "inv", "site.yml"}
	if _, err := gate.Check(t.Context(), options); err == nil {
		t.Error("a limit of the gate's own was taken for Ansible's refusal")
	}
}

func TestTheOlderReleaseIsJudgedOnTheControlNodeAlone(t *testing.T) {
	options := command(testrepo.LayOut(t, fmt.Sprintf(injectable, "localhost")+"      when: groups.db is undefined\n-- inv/b.ini --\n[db]\nd\n"))
	options.Args, options.Box = []string{"-i", "inv", "site.yml"}, "v=a;id"
	if got := denials(mustCheck(t, options)); !strings.Contains(got, "shell-injection") {
		t.Errorf("got %q", got)
	}
}

// Before 2.19 a computed number is text.
const textBefore = "- hosts: web\n  vars: {size: '{{ 2 * 2 }}'}\n  tasks:\n"

func olderOnly(result *gate.Result) (rules []string) {
	for _, finding := range result.Findings {
		if finding.Severity == gate.Deny && finding.Ansible == "Ansible before 2.19" {
			rules = append(rules, finding.Rule)
		}
	}
	return rules
}

func TestAnAuditHoldsForBothFamilies(t *testing.T) {
	options := command(testrepo.LayOut(t, textBefore+`    - {include_tasks: hardening.yml, when: size is string}
-- hardening.yml --
- {name: Harden sshd, command: /bin/true, when: ansible_local.site.harden}
`))
	for version, want := range map[string]string{"": "[fact-decision] deny", "2.20": "[] allow", "2.16": "[] deny"} {
		options.AnsibleVersion = version
		result, err := gate.Audit(t.Context(), options)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(olderOnly(result), " ", result.Verdict); got != want {
			t.Errorf("version %q: got %q, want %q", version, got, want)
		}
	}
}

// The plan that takes the open branch gets size from what the first plan has worked out.
func TestAnOpenBranchOfAnAuditHoldsForBothFamilies(t *testing.T) {
	options := command(testrepo.LayOut(t, textBefore+`    - {command: /bin/true, when: size is string}
    - {include_tasks: hardening.yml, when: size is string and strict | default(false)}
-- hardening.yml --
- {name: Harden sshd, command: /bin/true, when: ansible_local.site.harden}
`))
	result, err := gate.Audit(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(olderOnly(result)); got != "[fact-decision]" {
		t.Errorf("got %q", got)
	}
}

// Before 2.19 a text is one element of with_nested, and from then on each of its letters is.
func TestALoopLookupHoldsForBothFamilies(t *testing.T) {
	options := command(testrepo.LayOut(t, fmt.Sprintf(injectable, "web")+"      with_nested: [ab, [1]]\n      when: item[0] == 'ab'\n"))
	options.Box = "v=a;id"
	for version, denied := range map[string]bool{"": true, "2.16": true, "2.20": false} {
		options.AnsibleVersion = version
		if got := denials(mustCheck(t, options)); strings.Contains(got, "shell-injection") != denied {
			t.Errorf("version %q: got %q", version, got)
		}
	}
}

func TestADiffHoldsForBothFamilies(t *testing.T) {
	const task = "    - {name: Harden sshd, command: /bin/true%s}\n"
	result := diffOf(t, textBefore+fmt.Sprintf(task, "")+"-- .vargate.yml --\nseverity: {protection-change: deny}\n",
		"-- site.yml --\n"+textBefore+fmt.Sprintf(task, ", when: size == 4"))
	if got := fmt.Sprint(olderOnly(result), " ", result.Verdict); got != "[protection-change] deny" {
		t.Errorf("got %q", got)
	}
}

func TestExplainSaysWhenAnOlderReleaseWouldGoOn(t *testing.T) {
	for condition, hinted := range map[string]bool{"groups.web": true, "unset_name": false} {
		options := command(testrepo.LayOut(t, "- hosts: web\n  gather_facts: false\n  tasks: [{name: probe, debug: {}, when: "+condition+"}]\n"))
		_, err := gate.Explain(t.Context(), options, gate.Query{Task: "probe"})
		if err == nil || strings.Contains(err.Error(), "before 2.19 would go on") != hinted {
			t.Errorf("%s: got %v", condition, err)
		}
	}
}
