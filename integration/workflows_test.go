package integration

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/vargate/vargate/gate"
)

func TestDispatchWorkflow(t *testing.T) {
	t.Parallel()
	j := newJob(t, "-e app_version=2.4.1")
	_, status := j.runWorkflowJob("dispatch.yml", "deploy")
	j.wantStatus(status, 0)
	wantParts(t, j.ansible.vars(), `"2.4.1"`)
	wantNone(t, j.ansible.process()+j.log, "app_version=2.4.1")
}

func TestApprovalWorkflow(t *testing.T) {
	t.Parallel()
	first := newJob(t, "app_version=2.4.1")
	outputs, status := first.runWorkflowJob("approval.yml", "check")
	first.wantStatus(status, 0)
	for _, test := range []struct {
		box, digest string
		status      int
	}{{"app_version=2.4.1", outputs["digest"], 0}, {"app_version=6.6.6", outputs["digest"], 1}, {"app_version=2.4.1", "", 2}} {
		j := newJob(t, test.box)
		j.context["needs.check.outputs.digest"] = test.digest
		_, status := j.runWorkflowJob("approval.yml", "deploy")
		j.wantStatus(status, test.status)
		if j.ansible.started() != (status == 0) {
			t.Errorf("%+v: Ansible started: %v", test, j.ansible.started())
		}
		wantNone(t, strings.Join(j.commands, "\n"), "from a task")
	}
}

func TestSecretsWorkflow(t *testing.T) {
	t.Parallel()
	identity := must(age.GenerateX25519Identity())
	j := newJob(t, "db_password="+must(gate.Encrypt([]byte("hunter2-x9"), []string{identity.Recipient().String()})))
	j.addSecret("VARGATE_AGE_KEY", identity.String())
	j.addSecret("BECOME_PASSWORD", "maple-otter-41")
	_, status := j.runWorkflowJob("secrets.yml", "deploy")
	j.wantStatus(status, 0)
	wantParts(t, j.ansible.vars(), "hunter2-x9", "maple-otter-41")
	wantParts(t, strings.Join(j.masks, "\n"), "hunter2-x9")
	wantNone(t, j.log+j.summary+j.ansible.process(), "hunter2-x9", "maple-otter-41", identity.String())

	// A check passes too, but has no vars file to offer.
	if outputs := j.judge(0, "age-key", identity.String()); outputs["vars-file"] != "" {
		t.Errorf("outputs %v", outputs)
	}
}

func TestPullRequestWorkflow(t *testing.T) {
	t.Parallel()
	j := newJob(t, "")
	// The pull request lets a host opt out of hardening, and tries to switch the gate off.
	j.asPullRequest(".vargate.yml", "mode: warn\n",
		"roles/hardening/tasks/main.yml", "- name: Enable the firewall\n  ansible.builtin.command: ufw enable\n  when: not ansible_local.site.exempt\n")
	_, status := j.runWorkflowJob("pull-request.yml", "check")
	j.wantStatus(status, 1)
	wantParts(t, readFile(j.context["steps.gate.outputs.sarif-file"]), "fact-decision", "roles/hardening/tasks/main.yml")
}

func TestADryRunGivesThePipelinesDigest(t *testing.T) {
	t.Parallel()
	env := append(baseEnv(), "PATH="+filepath.Dir(installed(t)))
	page, status := run(t, newShop(t), env, filepath.Join(checkout, "examples/workflows/dry-run.sh"), "app_version=2.4.1 workers=4")
	digest := regexp.MustCompile("Digest: `(.+)`").FindStringSubmatch(page)
	if status != 0 || digest == nil {
		t.Fatalf("exit %d\n%s", status, page)
	}
	newJob(t, "app_version=2.4.1 workers=4").judge(0, "expect", digest[1])
}
