package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// hookRepo is a git repo of the checkout as it is now, since pre-commit takes hooks only from a commit.
func hookRepo(t *testing.T) string {
	dir := t.TempDir()
	for _, name := range []string{".pre-commit-hooks.yaml", "go.mod", "go.sum"} {
		writeFile(filepath.Join(dir, name), readFile(checkout, name))
	}
	for _, name := range []string{"cmd", "gate", "policies"} {
		check(os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(checkout, name))))
	}
	commitAll(t, dir)
	return dir
}

func TestTheHooksUnderPreCommit(t *testing.T) {
	need(t, "pre-commit")
	t.Parallel()
	hooks := hookRepo(t)
	revision := strings.TrimSpace(succeed(t, hooks, "git", "rev-parse", "HEAD"))
	goEnv := strings.Fields(succeed(t, "", "go", "env", "GOMODCACHE", "GOCACHE"))
	for id, path := range map[string]string{"vargate-audit": os.Getenv("PATH"), "vargate-audit-system": filepath.Dir(installed(t)) + ":" + os.Getenv("PATH")} {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			shop := newShop(t)
			writeFile(filepath.Join(shop, ".pre-commit-config.yaml"), fmt.Sprintf("repos: [{repo: %q, rev: %q, hooks: [{id: %s}]}]\n", hooks, revision, id))
			commitAll(t, shop)
			// The build takes its modules from the cache that building these tests has filled.
			env := append(baseEnv(), "PATH="+path, "PRE_COMMIT_HOME="+t.TempDir(), "GOMODCACHE="+goEnv[0], "GOCACHE="+goEnv[1], "GOPROXY=off")
			commit := func(want int) string {
				git(t, shop, "add", ".")
				output, status := run(t, shop, env, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "commit", "-m", "test")
				if status != want {
					t.Fatalf("exit %d, want %d\n%s", status, want, output)
				}
				return output
			}
			if output, status := run(t, shop, env, "pre-commit", "install"); status != 0 {
				t.Fatal(output)
			}
			writeFile(filepath.Join(shop, "group_vars/nobody.yml"), "workers: 1\n")
			wantParts(t, commit(0), "Passed", "orphan-vars-file")
			writeFile(filepath.Join(shop, "group_vars/databases.yml"), "db_password: hunter2-x9\n")
			refusal := commit(1)
			wantParts(t, refusal, "Failed", "plaintext-secret")
			wantNone(t, refusal, "hunter2")
		})
	}
}
