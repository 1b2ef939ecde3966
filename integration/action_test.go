package integration

import (
	"bytes"
	"encoding/json"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"filippo.io/age"
)

// judge uses the Action on the shop with the box of the event, and these further inputs and values.
func (j *job) judge(status int, inputs ...string) map[string]string {
	j.t.Helper()
	with := map[string]string{"args": "-i inventory.ini\nsite.yml", "propose-input": "overrides"}
	for pair := range slices.Chunk(inputs, 2) {
		with[pair[0]] = pair[1]
	}
	outputs, got := j.useAction(with, nil)
	j.wantStatus(got, status)
	return outputs
}

func TestActionAllows(t *testing.T) {
	t.Parallel()
	j := newJob(t, "app_version=2.4.1")
	j.workspace = filepath.Dir(j.workspace)
	outputs := j.judge(0, "working-directory", "shop")
	if outputs["verdict"] != "allow" || outputs["digest"] == "" || len(j.commands) > 0 || j.ansible.started() {
		t.Errorf("outputs %v, commands %v", outputs, j.commands)
	}
	wantParts(t, readFile(outputs["vars-file"]), `"2.4.1"`)
	wantParts(t, readFile(outputs["sarif-file"]), `"results": []`)
	wantParts(t, j.summary, "## vargate: allowed", outputs["digest"], "`app_version` = `\"2.4.1\"`", "`\"2.5.0-rc1\"`")
}

func TestActionDenies(t *testing.T) {
	t.Parallel()
	j := newJob(t, "jump_host=10.9.9.9 db_password=hunter2-x9")
	outputs := j.judge(1, "command", "run")
	if outputs["verdict"] != "deny" || outputs["vars-file"] != "" || j.ansible.started() {
		t.Errorf("outputs %v", outputs)
	}
	wantParts(t, strings.Join(j.commands, "\n"), "::error file=group_vars/dc_east.yml,line=3,title=vargate%3A indirect-connection::", "plaintext-secret")
	wantParts(t, readFile(outputs["sarif-file"]), "indirect-connection")
	wantParts(t, strings.Join(j.masks, "\n"), "hunter2-x9")
	wantNone(t, j.log+j.summary+readFile(outputs["sarif-file"]), "hunter2")
}

func TestActionInWarnModeGoesOn(t *testing.T) {
	t.Parallel()
	j := newJob(t, "")
	outputs := j.judge(0, "mode", "warn", "propose-input", "", "propose", "ansible_host=10.9.9.9")
	if outputs["verdict"] != "deny" || outputs["vars-file"] == "" {
		t.Errorf("outputs %v", outputs)
	}
	wantNone(t, strings.Join(j.commands, "\n"), "::error")
}

func TestActionHandsOverItsPolicyInputs(t *testing.T) {
	t.Parallel()
	j := newJob(t, "workers=3")
	writeFile(filepath.Join(j.workspace, "ci.yml"), "allow: {app_version: {}}\n")
	writeFile(filepath.Join(j.workspace, "rules", "freeze.rego"), "package vargate.freeze\n\ndeny contains input.context.reason\n")
	j.judge(1, "config", "ci.yml", "policy", "rules\n", "context", "a=b\nreason=Frozen today\n")
	wantParts(t, j.summary, "not-allowed", "Frozen today")
}

func TestActionCannotDecide(t *testing.T) {
	t.Parallel()
	for says, inputs := range map[string][]string{
		"nowhere.yml":         {"args", "-i inventory.ini nowhere.yml"},
		"nothing is expanded": {"args", "site.yml -e a=$(id)"},
		"expect is empty":     {"expect", ""},
		"not both":            {"propose", "a=1"},
		"enforce or warn":     {"mode", "off"},
		"check, run or diff":  {"command", "deploy"},
	} {
		j := newJob(t, "app_version=2.4.1")
		outputs := j.judge(2, inputs...)
		if outputs["verdict"] != "error" || outputs["vars-file"] != "" || outputs["digest"] != "" || len(j.commands) != 1 {
			t.Errorf("%s: outputs %v, commands %v", says, outputs, j.commands)
		}
		wantParts(t, j.summary, "no verdict", says)
		wantParts(t, readFile(outputs["sarif-file"]), `"executionSuccessful": false`)
	}
}

func TestTheBoxForgesNothing(t *testing.T) {
	t.Parallel()
	const delimiter = "_GitHubActionsFileCommandDelimeter_"
	const text = "\n::notice::forged\r::add-mask::deny\n ##[group]forged\n" + delimiter + "\nforged<<" + delimiter + "\n```\n## forged\n<h1>x</h1> $(touch forged)"
	for status, box := range map[int]string{
		0: string(must(json.Marshal(map[string]string{"note": text}))),
		1: string(must(json.Marshal(map[string]string{"ansible_host": text, "ansible_" + text: "x"}))),
		2: "@" + text[:40],
	} {
		j := newJob(t, box)
		j.judge(status)
		for _, command := range j.commands {
			if !strings.HasPrefix(command, "::error ") && !strings.HasPrefix(command, "::warning ") || strings.Contains(command, "##[") {
				t.Errorf("the runner obeyed %s", command)
			}
		}
		if names := slices.Collect(maps.Keys(j.outputs)); slices.Contains(names, "forged") || slices.Contains(j.masks, "deny") {
			t.Errorf("outputs %v, masks %v", names, j.masks)
		}
		if status != 2 { // An error's lines are inside a fence.
			wantNone(t, j.summary, "\n## forged", "\n<h1>", "\n```\n")
		}
		if made := must(filepath.Glob(filepath.Join(j.workspace, "forged*"))); len(made) > 0 {
			t.Error("a shell ran the box")
		}
	}
}

func TestActionShowsWhatAPullRequestChanges(t *testing.T) {
	t.Parallel()
	j := newJob(t, "")
	j.asPullRequest("group_vars/webservers.yml", "app_version: 2.4.0\nworkers: 12\nansible_user: root\n")
	outputs := j.judge(0, "command", "diff", "args", "", "propose-input", "")
	if outputs["verdict"] != "allow" || outputs["vars-file"] != "" || j.ansible.started() {
		t.Errorf("outputs %v", outputs)
	}
	wantParts(t, j.summary, "**Differs:** Write the config", "+ workers = 12", "connection-change")
	wantParts(t, strings.Join(j.commands, "\n"), "::notice file=roles/shop/tasks/main.yml,line=13", "::warning file=group_vars/webservers.yml,line=3")
}

func TestActionReadsEachKindOfInput(t *testing.T) {
	t.Parallel()
	j := newJob(t, "").dispatch(map[string]any{"Version": "1.10", "workers": json.RawMessage("12"), "harden": true, "note": nil, "hosts": "dc_east"})
	outputs := j.judge(0, "propose-input", "", "args", "-i inventory.ini site.yml -l webservers",
		"fields", "app_version=version\nworkers\nharden_ssh=harden\nnote", "option-fields", "limit=hosts")
	if got := readFile(outputs["vars-file"]); got != `{"app_version": "1.10", "harden_ssh": "true", "workers": "12"}`+"\n" {
		t.Errorf("the vars file is %s", got)
	}
	if outputs["limit"] != "dc_east,&webservers" || outputs["tags"] != "" {
		t.Errorf("outputs %v", outputs)
	}
}

func TestActionRefusesAFieldThatTheFormLacks(t *testing.T) {
	t.Parallel()
	for input, names := range map[string]string{"fields": "app_version=version", "option-fields": "limit", "propose-input": "version"} {
		j := newJob(t, "")
		j.judge(2, input, names)
		wantParts(t, j.summary, input+" names a field that the form does not have", "overrides")

		// GitHub leaves a blank field out of the event, and another event has no form at all.
		writeFile(filepath.Join(j.workspace, ".github/workflows/deploy.yml"), "on: {workflow_dispatch: {inputs: {version: {}, limit: {}}}}")
		j.judge(0, input, names)
		j = newJob(t, "")
		j.event["GITHUB_EVENT_NAME"] = "push"
		j.judge(0, input, names)
	}
}

func TestActionWaives(t *testing.T) {
	t.Parallel()
	j := newJob(t, "ansible_host=192.0.2.7")
	writeFile(filepath.Join(j.workspace, ".vargate.yml"), "waivable: [connection-override]\n")
	j.judge(1, "waive", "", "reason", "")
	j.judge(0, "waive", "connection-override:ansible_host", "reason", "INC-4711")
	wantParts(t, j.summary, "INC-4711", "deploy-bot")
}

func TestActionMasksOnlyTheSecretsOfAnEncryptedFile(t *testing.T) {
	t.Parallel()
	identity := must(age.GenerateX25519Identity())
	var sealed bytes.Buffer
	writer := must(age.Encrypt(&sealed, identity.Recipient()))
	must(io.WriteString(writer, "workers: 2\nharden_ssh: true\napp_env: production\napp_version: 2.4.1\ndb_password: hunter\nlicence: Zq8-41xk-PP\n"))
	check(writer.Close())
	j := newJob(t, "")
	writeFile(filepath.Join(j.workspace, "release.age"), sealed.String())
	j.judge(0, "args", "-i inventory.ini site.yml -e @release.age", "age-key", identity.String())
	if want := []string{identity.String(), "hunter", "Zq8-41xk-PP"}; !slices.Equal(j.masks, want) {
		t.Errorf("masks %q, want %q", j.masks, want)
	}
}
