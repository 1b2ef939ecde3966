package integration

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"filippo.io/age"

	"github.com/vargate/vargate/gate"
)

func TestDispatchWorkflow(t *testing.T) {
	t.Parallel()
	for filled, options := range map[form]string{
		{"2.4.1", "dc_east, web03*", "all"}: "vars.json --limit=dc_east,web03* --tags=all\n",
		{version: "2.4.1"}:                  "vars.json\n",
	} {
		j := newJob(t, "").dispatch(filled.inputs())
		_, status := j.runWorkflowJob("dispatch.yml", "deploy")
		j.wantStatus(status, 0)
		wantParts(t, j.ansible.vars(), `"2.4.1"`)
		wantParts(t, j.ansible.process(), options)
		wantNone(t, j.ansible.process(), "2.4.1")
	}
}

func TestDispatchWorkflowStopsWithoutAVarsFile(t *testing.T) {
	t.Parallel()
	j := newJob(t, "").dispatch(form{version: "https://deploy:hunter2-x9@example.com/"}.inputs())
	writeFile(filepath.Join(j.workspace, ".vargate.yml"), "mode: warn\n")
	_, status := j.runWorkflowJob("dispatch.yml", "deploy")
	j.wantStatus(status, 1)
	if wantParts(t, strings.Join(j.commands, "\n"), "there is no vars file"); j.ansible.started() {
		t.Error("Ansible started")
	}
}

func TestApprovalWorkflow(t *testing.T) {
	t.Parallel()
	approved := form{version: "2.4.1", limit: "dc_east"}
	first := newJob(t, "").dispatch(approved.inputs())
	outputs, status := first.runWorkflowJob("approval.yml", "check")
	first.wantStatus(status, 0)
	for _, test := range []struct {
		form
		digest string
		status int
	}{{approved, outputs["digest"], 0}, {form{"6.6.6", "dc_east", ""}, outputs["digest"], 1}, {form{version: "2.4.1"}, outputs["digest"], 1}, {approved, "", 2}} {
		j := newJob(t, "").dispatch(test.inputs())
		j.context["needs.check.outputs.digest"] = test.digest
		_, status := j.runWorkflowJob("approval.yml", "deploy")
		j.wantStatus(status, test.status)
		if j.ansible.started() != (status == 0) {
			t.Errorf("%+v: Ansible started: %v", test, j.ansible.started())
		}
		wantNone(t, strings.Join(j.commands, "\n"), "from a task")
	}
}

func TestGitHubTakesAFormToRealAnsible(t *testing.T) {
	t.Parallel()
	fleet, digest := newLocalFleet(t), ""
	runJob := func(name string, want int) *job {
		j := newJob(t, "").dispatch(narrowForm.inputs())
		j.workspace, j.path, j.context["needs.check.outputs.digest"] = fleet.dir, os.Getenv("PATH"), digest
		outputs, status := j.runWorkflowJob("approval.yml", name)
		j.wantStatus(status, want)
		digest = cmp.Or(digest, outputs["digest"])
		return j
	}
	runJob("check", 0)
	undo := fleet.edit()
	wantParts(t, runJob("deploy", 1).log, "approval-mismatch")
	fleet.wantUntouched(t)
	undo()
	fleet.wantDeployed(t, readFile(runJob("deploy", 0).context["steps.deploy.outputs.report-file"]), "github")
}

func TestSecretsWorkflow(t *testing.T) {
	t.Parallel()
	identity := must(age.GenerateX25519Identity())
	inputs := form{version: "2.4.1"}.inputs()
	inputs["db_password"] = must(gate.Encrypt([]byte("hunter2-x9"), []string{identity.Recipient().String()}))
	j := newJob(t, "").dispatch(inputs)
	j.addSecret("VARGATE_AGE_KEY", identity.String())
	j.addSecret("BECOME_PASSWORD", "maple-otter-41")
	_, status := j.runWorkflowJob("secrets.yml", "deploy")
	j.wantStatus(status, 0)
	wantParts(t, j.ansible.vars(), "hunter2-x9", "maple-otter-41")
	wantParts(t, strings.Join(j.masks, "\n"), "hunter2-x9")
	wantNone(t, j.log+j.summary+j.ansible.process(), "hunter2-x9", "maple-otter-41", identity.String())

	// A check passes too, but has no vars file to offer.
	if outputs := j.judge(0, "age-key", identity.String(), "propose-input", "", "fields", "db_password"); outputs["vars-file"] != "" {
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
