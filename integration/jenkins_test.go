package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// build runs the shell steps of the example Jenkinsfile as Jenkins would.
type build struct {
	t         *testing.T
	workspace string
	env       []string
	ansible   fakeAnsible
	log       string
}

const checkStep, deployStep = 0, 1

func newBuild(t *testing.T, filled form) *build {
	b := &build{t: t, workspace: newShop(t), ansible: newFakeAnsible(t)}
	b.env = append(baseEnv(), "JENKINS_URL=http://jenkins.invalid/", "BUILD_USER_ID=deploy-bot", "BRANCH_NAME=main",
		"PATH="+filepath.Dir(installed(t))+":"+b.ansible.dir+":"+os.Getenv("PATH"))
	for name, text := range filled.inputs() {
		if text != "" {
			b.env = append(b.env, fmt.Sprint(strings.ToUpper(name), "=", text))
		}
	}
	return b
}

func (b *build) sh(index, want int) string {
	b.t.Helper()
	jenkinsfile := readFile(checkout, "examples/workflows/Jenkinsfile")
	scripts := regexp.MustCompile(`(?s)'''(.*?)'''`).FindAllStringSubmatch(jenkinsfile, -1)
	if steps := regexp.MustCompile(`\bsh[ (]`).FindAllString(jenkinsfile, -1); len(scripts) != 2 || len(steps) != 2 {
		b.t.Fatalf("%d sh steps, %d of them in single quotes", len(steps), len(scripts))
	}
	// Groovy joins continued lines. Any other backslash would be its own escape.
	script := strings.ReplaceAll(scripts[index][1], "\\\n", "")
	wantNone(b.t, script, `\`)
	argv := []string{"sh", "-c", script}
	if !strings.HasPrefix(script, "#!/bin/sh\n") {
		argv[1] = "-xec"
	}
	output, status := run(b.t, b.workspace, b.env, argv...)
	if b.log += output; status != want {
		b.t.Fatalf("exit %d, want %d\n%s", status, want, b.log)
	}
	return strings.TrimSpace(output)
}

func (b *build) checkAndApprove() {
	b.sh(checkStep, 0)
	file := regexp.MustCompile(`env.APPROVED_DIGEST = readFile\('(.+)'\).trim\(\)`).FindStringSubmatch(readFile(checkout, "examples/workflows/Jenkinsfile"))
	b.env = append(b.env, "APPROVED_DIGEST="+strings.TrimSpace(readFile(b.workspace, file[1])))
}

func TestJenkinsDeploysWhatWasApproved(t *testing.T) {
	t.Parallel()
	for filled, vars := range map[form]string{{version: "2.4.1"}: `{"app_version": "2.4.1"}` + "\n", {}: ""} {
		b := newBuild(t, filled)
		b.checkAndApprove()
		b.sh(deployStep, 0)
		if got := b.ansible.vars(); got != vars {
			t.Errorf("%+v: Ansible got %q", filled, got)
		}
	}
}

func TestJenkinsTakesAFormToRealAnsible(t *testing.T) {
	t.Parallel()
	fleet, b := newLocalFleet(t), newBuild(t, narrowForm)
	b.workspace, b.env = fleet.dir, append(b.env, "PATH="+filepath.Dir(installed(t))+":"+os.Getenv("PATH"))
	b.checkAndApprove()
	undo := fleet.edit()
	wantParts(t, b.sh(deployStep, 1), "approval-mismatch")
	fleet.wantUntouched(t)
	undo()
	b.sh(deployStep, 0)
	fleet.wantDeployed(t, readFile(fleet.dir, "vargate-reports/deploy.json"), "jenkins")
}

func TestJenkinsPublishesADenialWithoutItsSecret(t *testing.T) {
	t.Parallel()
	b := newBuild(t, form{version: "https://deploy:hunter2-x9@example.com/"})
	b.sh(checkStep, 1)
	published := regexp.MustCompile(`(?:testResults|pattern): '(vargate-reports/[\w.]+)'`).FindAllStringSubmatch(readFile(checkout, "examples/workflows/Jenkinsfile"), -1)
	if len(published) != 2 {
		t.Fatalf("published: %v", published)
	}
	for _, name := range published {
		report := readFile(b.workspace, name[1])
		wantParts(t, report, "plaintext-secret")
		wantNone(t, report+b.log, "hunter2")
	}
}
