package integration

import (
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

const checkStep, digestStep, deployStep = 0, 1, 2

func newBuild(t *testing.T, box string) *build {
	b := &build{t: t, workspace: newShop(t), ansible: newFakeAnsible(t)}
	b.env = append(baseEnv(), "JENKINS_URL=http://jenkins.invalid/", "PATH="+filepath.Dir(installed(t))+":"+b.ansible.dir+":"+os.Getenv("PATH"))
	if box != "" {
		b.env = append(b.env, "OVERRIDES="+box)
	}
	return b
}

func (b *build) sh(index, want int) string {
	b.t.Helper()
	jenkinsfile := readFile(checkout, "examples/workflows/Jenkinsfile")
	scripts := regexp.MustCompile(`(?s)'''(.*?)'''`).FindAllStringSubmatch(jenkinsfile, -1)
	if steps := regexp.MustCompile(`\bsh[ (]`).FindAllString(jenkinsfile, -1); len(scripts) != 3 || len(steps) != 3 {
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
	b.env = append(b.env, "APPROVED_DIGEST="+b.sh(digestStep, 0))
}

func TestJenkinsDeploysWhatWasApproved(t *testing.T) {
	t.Parallel()
	for box, vars := range map[string]string{"app_version=2.4.1": `"2.4.1"`, "": ""} {
		b := newBuild(t, box)
		b.checkAndApprove()
		b.sh(deployStep, 0)
		wantParts(t, b.ansible.vars(), vars)
		wantNone(t, b.log, "app_version=2.4.1")
	}
}

func TestJenkinsStopsWhenTheRepoChangesAfterApproval(t *testing.T) {
	t.Parallel()
	b := newBuild(t, "app_version=2.4.1")
	b.checkAndApprove()
	writeFile(filepath.Join(b.workspace, "group_vars/all.yml"), "app_env: other\ndb_host: other\n")
	wantParts(t, b.sh(deployStep, 1), "approval-mismatch")
	if b.ansible.started() {
		t.Error("Ansible started")
	}
}

func TestJenkinsPublishesADenialWithoutItsSecret(t *testing.T) {
	t.Parallel()
	b := newBuild(t, "db_password=hunter2-x9")
	b.sh(checkStep, 1)
	published := regexp.MustCompile(`'(vargate-reports/[\w.]+)'`).FindAllStringSubmatch(readFile(checkout, "examples/workflows/Jenkinsfile"), -1)
	if len(published) != 2 {
		t.Fatalf("published: %v", published)
	}
	for _, name := range published {
		report := readFile(b.workspace, name[1])
		wantParts(t, report, "plaintext-secret")
		wantNone(t, report+b.log, "hunter2")
	}
}
