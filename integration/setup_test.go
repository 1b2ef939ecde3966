// Package integration tests vargate the way people get and meet it: the Action, the example pipelines and the release.
package integration

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
)

var (
	checkout    = must(filepath.Abs(".."))
	archiveName = fmt.Sprintf("vargate_1.2.3_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	// scratch lasts for the whole run.
	scratch string
)

func TestMain(m *testing.M) {
	scratch = must(os.MkdirTemp("", "vargate-integration-"))
	defer os.RemoveAll(scratch)
	m.Run()
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func readFile(path ...string) string { return string(must(os.ReadFile(filepath.Join(path...)))) }

func writeFile(path, content string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(content), 0o644))
}

// run starts a program with exactly this environment, and returns all its output and its status.
func run(t *testing.T, dir string, env []string, argv ...string) (string, int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Dir, cmd.Env = dir, env
	output, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		t.Fatal(err)
	}
	return string(output), cmd.ProcessState.ExitCode()
}

func succeed(t *testing.T, dir string, argv ...string) string {
	t.Helper()
	output, status := run(t, dir, baseEnv(), argv...)
	if status != 0 {
		t.Fatalf("%v: exit %d\n%s", argv, status, output)
	}
	return output
}

func git(t *testing.T, dir string, args ...string) {
	t.Helper()
	identity := []string{"git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false", "-c", "tag.gpgsign=false"}
	succeed(t, dir, append(identity, args...)...)
}

func commitAll(t *testing.T, dir string) {
	t.Helper()
	git(t, dir, "init", "-q", "--initial-branch=main")
	git(t, dir, "add", ".")
	git(t, dir, "commit", "-qm", "test")
}

// baseEnv is the environment without what a CI system, a git hook or the user's Ansible would add.
func baseEnv() []string {
	env := []string{"NO_PROXY=127.0.0.1", "no_proxy=127.0.0.1", "LC_ALL=C.UTF-8"}
	for _, entry := range os.Environ() {
		prefix, _, _ := strings.Cut(entry, "_")
		if !slices.Contains([]string{"GITHUB", "RUNNER", "INPUT", "JENKINS", "CI", "GITLAB", "GCL", "GIT", "ANSIBLE", "VARGATE"}, prefix) {
			env = append(env, entry)
		}
	}
	return env
}

// install runs go install, once for all tests.
var install = sync.OnceValues(func() ([]byte, error) {
	cmd := exec.Command("go", "install", "./cmd/vargate")
	cmd.Dir, cmd.Env = checkout, append(baseEnv(), "GOBIN="+filepath.Join(scratch, "bin"))
	return cmd.CombinedOutput()
})

func installed(t *testing.T) string {
	t.Helper()
	if output, err := install(); err != nil {
		t.Fatalf("go install: %v\n%s", err, output)
	}
	return filepath.Join(scratch, "bin", "vargate")
}

// newShop copies the example repo to a folder outside the checkout.
func newShop(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "shop")
	check(os.CopyFS(dir, os.DirFS(filepath.Join(checkout, "examples", "shop"))))
	return dir
}

// fakeAnsible is an ansible-playbook that notes what it was given, since the shop's hosts do not exist.
type fakeAnsible struct{ dir string }

func newFakeAnsible(t *testing.T) fakeAnsible {
	const script = `#!/bin/sh
dir=$(dirname "$0")
{ echo "$@"; env; } > "$dir/process"
: > "$dir/vars"
for arg; do
  case $arg in *@/*) cat "${arg#*@}" >> "$dir/vars" ;; esac
done
echo "::error::from a task"
printf 'PLAY RECAP'
`
	dir := t.TempDir()
	writeProgram(t, filepath.Join(dir, "ansible-playbook"), script)
	return fakeAnsible{dir}
}

// writeProgram has another process write the file: one that a parallel test's fork inherits, open, cannot be run.
func writeProgram(t *testing.T, path, script string) {
	succeed(t, "", "sh", "-c", `printf %s "$1" > "$2" && chmod +x "$2"`, "sh", script, path)
}

func (a fakeAnsible) started() bool {
	_, err := os.Stat(filepath.Join(a.dir, "process"))
	return err == nil
}

// process has its arguments and environment, and vars the content of its @files.
func (a fakeAnsible) process() string { return readFile(a.dir, "process") }
func (a fakeAnsible) vars() string    { return readFile(a.dir, "vars") }

func packRelease(binary string) []byte {
	var archive bytes.Buffer
	compressor := must(gzip.NewWriterLevel(&archive, gzip.NoCompression))
	files := tar.NewWriter(compressor)
	check(files.WriteHeader(&tar.Header{Name: "vargate", Mode: 0o755, Size: int64(len(binary))}))
	must(files.Write([]byte(binary)))
	check(errors.Join(files.Close(), compressor.Close()))
	return archive.Bytes()
}

func checksumLine(archive []byte) string {
	return fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), archiveName)
}

// serveRelease stands in for GitHub on loopback, with one release: v1.2.3.
func serveRelease(t *testing.T, archive []byte, checksums string) string {
	const release = "/vargate/vargate/releases/download/v1.2.3/"
	routes := http.NewServeMux()
	routes.HandleFunc(release+"checksums.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, checksums) })
	routes.Handle(release+archiveName, http.RedirectHandler("/storage", http.StatusFound))
	routes.HandleFunc("/storage", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return server.URL
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func wantNone(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if before, _, found := strings.Cut(text, part); found {
			t.Errorf("%q shows after %q", part, before[max(0, len(before)-80):])
		}
	}
}
