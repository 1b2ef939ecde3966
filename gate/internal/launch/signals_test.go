package launch

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// counting stands in for Ansible. It names each signal, and ends at SIGUSR2 or SIGTERM.
const counting = `trap 'echo USR1' USR1; trap 'echo end; exit 7' USR2; trap 'echo TERM; exit' TERM
echo ready
for _ in $(seq 600); do sleep 0.1 & wait $!; done`

// TestBeingVargate is the process that startRun signals.
func TestBeingVargate(t *testing.T) {
	dir := os.Getenv("VARGATE_TEST_RUN_IN")
	if dir == "" {
		t.Skip("only the tests of signals start this one")
	}
	ws, p := request{files: fake(counting)}.read(dir)
	os.Exit(must(Run(t.Context(), ws, p, nil, os.Stdout, nil)))
}

// startRun calls Run in a process group of its own, and returns once its Ansible is ready.
func startRun(t *testing.T) (*exec.Cmd, *bufio.Reader) {
	command := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^TestBeingVargate$")
	command.Env, command.SysProcAttr = append(os.Environ(), "VARGATE_TEST_RUN_IN="+t.TempDir()), &syscall.SysProcAttr{Setpgid: true}
	output := bufio.NewReader(must(command.StdoutPipe()))
	must(0, command.Start())
	wantLine(t, output, "ready")
	// The watcher starts just after Ansible does.
	time.Sleep(grace)
	return command, output
}

func wantLine(t *testing.T, output *bufio.Reader, want string) {
	t.Helper()
	if line, err := output.ReadString('\n'); line != want+"\n" {
		t.Fatalf("got %q (%v), want %s", line, err, want)
	}
}

// A terminal, like most runners, signals the whole group. kill signals vargate alone.
func TestASignalReachesAnsibleOnce(t *testing.T) {
	command, output := startRun(t)
	alone, group := command.Process.Pid, -command.Process.Pid
	for _, target := range []int{group, alone, group} {
		must(0, syscall.Kill(target, syscall.SIGUSR1))
		wantLine(t, output, "USR1")
		// A second one would come in this time, and be read in place of a later line.
		time.Sleep(2 * grace)
	}
	must(0, syscall.Kill(alone, syscall.SIGUSR2))
	wantLine(t, output, "end")
	if err := command.Wait(); command.ProcessState.ExitCode() != 7 {
		t.Errorf("vargate ended with %v", err)
	}
}

func TestAnsibleStopsWhenVargateIsKilled(t *testing.T) {
	command, output := startRun(t)
	must(0, command.Process.Kill())
	if rest := string(must(io.ReadAll(output))); rest != "TERM\n" {
		t.Errorf("Ansible went on to print %q", rest)
	}
	_ = command.Wait() // It was killed.
}
