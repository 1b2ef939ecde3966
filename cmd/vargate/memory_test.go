package main

import (
	"errors"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func writeAll(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestCgroupLimit(t *testing.T) {
	dir := writeAll(t, map[string]string{
		"v2": "0::/a/b\n", "a/b/memory.max": "max\n", "a/memory.max": "500\n",
		"v1": "5:cpu:/a\n4:memory:/elsewhere\n", "memory/memory.limit_in_bytes": "700\n",
		"free": "0::/\n",
	})
	for name, want := range map[string]uint64{"v2": 500, "v1": 700, "free": math.MaxUint64, "missing": math.MaxUint64} {
		if got := cgroupLimit(filepath.Join(dir, name), dir); got != want {
			t.Errorf("%s: got %d, want %d", name, got, want)
		}
	}
}

func TestStoppedWatchNeverGivesUp(t *testing.T) {
	watch, calls := &memoryWatch{limit: 1}, 0
	watch.look(func(error) { calls++ })
	watch.stop()
	if watch.look(func(error) { calls++ }) || calls != 1 {
		t.Errorf("it gave up %d times, and should have once", calls)
	}
}

// The watch ends the process, so the test starts itself again.
func TestMemoryLimitIsReported(t *testing.T) {
	const marker = "VARGATE_TEST_MEMORY_DIR"
	if dir := os.Getenv(marker); dir != "" {
		execute(t.Context(), process{
			args: strings.Fields("check --format json --vars-file vars.json -- -i a, site.yml -e v=1"),
			dir:  dir, stdout: os.Stdout, stderr: os.Stderr, memory: &memoryWatch{limit: 150 << 20, setBy: "the test sets"},
		})
		return
	}
	dir := writeAll(t, map[string]string{
		"site.yml": "- hosts: all\n  tasks: [{shell: 'a {{ v }}'}]\n", "vars.json": "{}",
		"group_vars/all.json": `{"x": [` + strings.Repeat("1,", 900_000) + "1]}",
	})
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestMemoryLimitIsReported$")
	child.Env = append(os.Environ(), marker+"="+dir)
	out, _ := child.Output()
	if child.ProcessState.ExitCode() != exitUndecided || !strings.HasPrefix(string(out), "{") || !strings.Contains(string(out), "past the memory limit") {
		t.Errorf("got %v and %s", child.ProcessState, out)
	}
	if _, err := os.Stat(filepath.Join(dir, "vars.json")); err == nil {
		t.Error("the vars file is still there")
	}
}
