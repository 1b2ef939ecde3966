package policy

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func runGit(t *testing.T, dir string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...)
	command.Dir, command.Env = dir, []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %s", args, out)
	}
}

func commit(t *testing.T, dir string, changes files) string {
	t.Helper()
	runGit(t, changes.write(t, dir), "init", "-q", "-b", "main")
	runGit(t, dir, "add", ".")
	runGit(t, dir, "commit", "-q", "-m", "Change")
	return dir
}

var strictRepo = files{
	ConfigName: "policies: [policy]\ntrusted_files: [vars]", "policy/p.rego": "package vargate.p\ndeny contains \"no\"",
	"vars/a.yml": "a: 1\n", "vars/b.yml": "b: 1\n", "sub/site.yml": "",
}

func TestBranchCannotLoosenItsGate(t *testing.T) {
	dir := commit(t, t.TempDir(), strictRepo)
	before, err := loadFrom(t, dir, Source{})
	must(t, err)
	runGit(t, dir, "switch", "-q", "-c", "branch")
	commit(t, dir, files{ConfigName: "mode: warn", "sub/" + ConfigName: "mode: warn", "policy/p.rego": "package vargate.p", "vars/b.yml": "b: 2\n"})
	config, err := loadFrom(t, filepath.Join(dir, "sub"), Source{Ref: "main"})
	must(t, err)
	wantFindings(t, judge(t, config, run()), "deny p")
	if config.Mode != "enforce" || !maps.Equal(config.Sums(), before.Sums()) || !isTrusted(t, config, "vars/a.yml") || isTrusted(t, config, "vars/b.yml") {
		t.Errorf("the branch shows through: %+v", config)
	}
	_, err = loadFrom(t, dir, Source{Ref: "main", Config: "sub/" + ConfigName})
	wantError(t, err, "does not exist at main")
}

func TestTrustedOnlyWhileCommitted(t *testing.T) {
	dir := strictRepo.write(t, t.TempDir())
	runGit(t, dir, "init", "-q")
	config, err := loadFrom(t, dir, Source{})
	must(t, err)
	if isTrusted(t, config, "vars/a.yml") {
		t.Error("trusted before any commit")
	}
	files{"vars/a.yml": "a: 1\r\n", "vars/b.yml": "b: 2\n", "vars/new.yml": ""}.write(t, commit(t, dir, nil))
	if !isTrusted(t, config, "vars/a.yml") || isTrusted(t, config, "vars/b.yml") || isTrusted(t, config, "vars/new.yml") {
		t.Error("want only the unchanged file trusted")
	}
	changed := connection("b", "2")
	changed.File = "vars/b.yml"
	if fix := judge(t, config, run(changed))[0].Fix; !strings.Contains(fix, "not the same as at HEAD") {
		t.Errorf("the fix is %q", fix)
	}
}

func TestBadRefs(t *testing.T) {
	dir := commit(t, t.TempDir(), strictRepo)
	runGit(t, dir, "branch", "both")
	runGit(t, dir, "tag", "both")
	must(t, os.Symlink("p.rego", filepath.Join(dir, "policy/link.rego")))
	commit(t, dir, nil)
	for ref, want := range map[string]string{
		"origin/main": "git fetch --no-tags --depth=1 origin +refs/heads/main:refs/remotes/origin/main",
		"HEAD~5":      "--unshallow", strings.Repeat("a", 40): "git fetch",
		"--all": "not a git ref", "main:policy": "not a git ref", "both": "more than one", "main": "symlink",
	} {
		_, err := loadFrom(t, dir, Source{Ref: ref})
		wantError(t, err, want)
	}
	_, err := loadFrom(t, t.TempDir(), Source{Ref: "main"})
	wantError(t, err, "not a git work tree")
}

func TestGitRunsNoProgramAndFetchesNothing(t *testing.T) {
	origin, clone := commit(t, t.TempDir(), strictRepo), t.TempDir()
	marker := filepath.Join(t.TempDir(), "ran")
	runGit(t, origin, "config", "uploadpack.allowFilter", "true")
	runGit(t, clone, "clone", "-q", "--no-checkout", "--filter=blob:none", "file://"+origin, ".")
	runGit(t, clone, "config", "remote.origin.uploadpack", "touch "+marker+"; git-upload-pack")
	_, err := loadFrom(t, clone, Source{Ref: "origin/main"})
	wantError(t, err, "could not read origin/main")

	files{".git/info/attributes": "* filter=x diff=x"}.write(t, origin)
	for _, key := range []string{"core.fsmonitor", "core.pager", "filter.x.smudge", "filter.x.clean", "diff.x.textconv"} {
		runGit(t, origin, "config", key, "touch "+marker)
	}
	config, err := loadFrom(t, origin, Source{Ref: "main"})
	must(t, err)
	if !isTrusted(t, config, "vars/a.yml") || config.workspace.Exists(marker) {
		t.Error("git ran a program of the repo")
	}
}
