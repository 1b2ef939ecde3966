package integration

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
)

// gitLabPipeline runs the jobs of examples/gitlab-ci.yml under gitlab-ci-local, each in a copy of the checkout.
type gitLabPipeline struct {
	t *testing.T
	localFleet
	form form
}

func newGitLabPipeline(t *testing.T, filled form) gitLabPipeline {
	need(t, "gitlab-ci-local", "rsync")
	p := gitLabPipeline{t, newLocalFleet(t), filled}
	writeFile(filepath.Join(p.dir, ".gitlab-ci.yml"), readFile(checkout, "examples/gitlab-ci.yml"))
	commitAll(t, p.dir)
	return p
}

func (p gitLabPipeline) runJob(name string, want int) string {
	p.t.Helper()
	env := append(baseEnv(), "HOME="+p.t.TempDir(), "PATH="+filepath.Dir(installed(p.t))+":"+os.Getenv("PATH"))
	// Given with --input, a version such as 1.10 would become a number.
	inputs := filepath.Join(p.t.TempDir(), "inputs.yml")
	writeFile(inputs, string(must(json.Marshal(p.form.inputs()))))
	output, status := run(p.t, p.dir, env, "gitlab-ci-local", name, "--shell-isolation", "--no-color", "--inputs-file", inputs,
		"--variable", "CI_PIPELINE_SOURCE=web", "--variable", "GITLAB_USER_LOGIN=deploy-bot", "--variable", "DEPLOY_TOKEN=hunter2")
	if status != want {
		p.t.Fatalf("%s: exit %d, want %d\n%s", name, status, want, output)
	}
	return output
}

func TestGitLabTakesAFormToRealAnsible(t *testing.T) {
	t.Parallel()
	p := newGitLabPipeline(t, narrowForm)
	p.runJob("check", 0)
	undo := p.edit()
	wantParts(t, p.runJob("deploy", 1), "approval-mismatch", "templates/release.j2 differs")
	p.wantUntouched(t)
	undo()
	p.runJob("deploy", 0)
	report := readFile(p.dir, "vargate-reports/deploy.json")
	p.wantDeployed(t, report, "gitlab")
	wantParts(t, report, `"environment": "production"`, `"event": "web"`, `"job": "deploy"`)
}

func TestGitLabFillsInNoVariableThatIsTyped(t *testing.T) {
	t.Parallel()
	output := newGitLabPipeline(t, form{version: "$DEPLOY_TOKEN"}).runJob("check", 1)
	wantParts(t, output, `"$DEPLOY_TOKEN"`)
	wantNone(t, output, "hunter2")
}
