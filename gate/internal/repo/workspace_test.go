package repo

import (
	"os"
	"testing"
)

func TestContains(t *testing.T) {
	parent := t.TempDir()
	for _, err := range []error{
		os.MkdirAll(parent+"/repo/.git", 0o755), os.MkdirAll(parent+"/repo/sub", 0o755), os.MkdirAll(parent+"/repo-2/deep", 0o755),
		os.Symlink("../../repo-2/deep", parent+"/repo/sub/out"), os.Symlink("loop", parent+"/repo/sub/loop"),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	workspace, err := Open(parent+"/repo/sub", nil)
	if err != nil || !workspace.InGit {
		t.Fatal(workspace, err)
	}
	for path, want := range map[string]bool{
		"a.yml": true, "../new/a.yml": true, "..": true, "../.gitignore": true, "loop/a": true,
		"../../repo-2/a": false, "out/a": false, "out/../a": false, "../.git/config": false, "../.GIT": false, "/etc": false,
	} {
		if got := workspace.Contains(path); got != want {
			t.Errorf("%s: got %t", path, got)
		}
	}
}
