package integration

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// install runs the first step of action.yml alone.
func (j *job) install(status int) {
	j.t.Helper()
	j.wantStatus(j.runScript(loadYAML[actionFile](checkout, "action.yml").Runs.Steps[0], j.context, nil), status)
}

func TestInstallDownloadsOnceAJob(t *testing.T) {
	t.Parallel()
	j := newJob(t, "")
	j.install(0)
	j.install(0)
	if strings.Count(j.log, "verified its checksum") != 1 {
		t.Error(j.log)
	}
	j.wantStatus(j.runScript(step{Run: "vargate --version"}, j.context, nil), 0)
}

func TestInstallRefusesAWrongChecksum(t *testing.T) {
	t.Parallel()
	archive := packRelease("#!/bin/sh\n")
	for _, checksums := range []string{checksumLine([]byte("another archive")), ""} {
		j := newJob(t, "")
		j.server = serveRelease(t, archive, checksums)
		j.install(2)
		wantParts(t, j.log, "does not match the checksum")
		wantNone(t, j.log, "from source")
		if left := must(filepath.Glob(filepath.Join(j.temp, "vargate*"))); len(left) > 0 || len(j.outputs) > 0 {
			t.Errorf("left %v, outputs %v", left, j.outputs)
		}
	}
}

func TestInstallBuildsWhereThereIsNoRelease(t *testing.T) {
	t.Parallel()
	for _, ref := range []string{"main", "v9.9.9"} {
		j := newJob(t, "ansible_host=10.9.9.9")
		j.layAction(ref, checkout)
		j.judge(1)
		wantParts(t, j.log, "building vargate from source", "connection-override")
	}
}

func TestInstallFindsTheReleaseOfAPinnedCommit(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	check(os.CopyFS(filepath.Join(repo, "action"), os.DirFS(filepath.Join(checkout, "action"))))
	commitAll(t, repo)
	git(t, repo, "tag", "v1.2.3")
	git(t, repo, "commit", "-qm", "later", "--allow-empty")
	for commit, says := range map[string]string{"HEAD^": "Downloaded vargate v1.2.3", "HEAD": "from source"} {
		j := newJob(t, "")
		j.layAction(strings.Repeat("a", 40), t.TempDir())
		git(t, repo, "archive", "-o", filepath.Join(j.temp, "action.tar"), commit)
		succeed(t, j.actionDir, "tar", "-xf", filepath.Join(j.temp, "action.tar"))
		j.runScript(loadYAML[actionFile](checkout, "action.yml").Runs.Steps[0], j.context, nil)
		wantParts(t, j.log, says)
	}
}

// Inside another composite action, the runner's contexts and variables name that one.
func TestInstallInsideAnotherAction(t *testing.T) {
	t.Parallel()
	j := newJob(t, "app_version=2.4.1")
	j.context["github.action_repository"], j.context["github.action_ref"] = "example/deploy", "v7.0.0"
	j.event = map[string]string{"GITHUB_ACTION_REPOSITORY": "example/deploy", "GITHUB_ACTION_REF": "v7.0.0"}
	j.judge(0)
	wantParts(t, j.log, "Downloaded vargate v1.2.3")
}
