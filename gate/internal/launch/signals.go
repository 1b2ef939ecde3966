package launch

import (
	"context"
	"os"
	"os/exec"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

// catchSignals keeps vargate alive to clean up. A signal that is ignored, as under nohup, stays so for Ansible too.
func catchSignals() chan os.Signal {
	passed := []os.Signal{syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGUSR2}
	caught := make(chan os.Signal, len(passed))
	for _, one := range passed {
		if !signal.Ignored(one) {
			signal.Notify(caught, one)
		}
	}
	return caught
}

// grace is how long a signal may take to reach every process that it was sent to.
const grace = 250 * time.Millisecond

// relay passes on each signal that Ansible did not get too, until it has ended. Cancelling ctx sends it SIGTERM.
//
// Ansible shares vargate's process group, so that it can prompt. A terminal, timeout and most CI runners signal that whole group.
func relay(ctx context.Context, child *os.Process, caught <-chan os.Signal, ended <-chan struct{}) {
	// A caller may cancel because of a signal that is on its way here too. The child should get only that one.
	var deadline <-chan time.Time
	cancelled, signalled := ctx.Done(), false
	watcher := watch(child)
	defer func() { watcher.stop() }()
	for {
		select {
		case <-ended:
			return
		case one := <-caught:
			signalled = true
			select {
			case <-watcher.ended:
				watcher.stop()
				watcher = watch(child)
			case <-time.After(grace):
				_ = child.Signal(one)
			}
		case <-cancelled:
			cancelled, deadline = nil, time.After(grace)
		case <-deadline:
			if !signalled {
				_ = child.Signal(syscall.SIGTERM)
			}
		}
	}
}

// watcher is a shell that waits in the process group. It ends on any signal that the group gets, which is how relay can tell.
// If vargate is killed, its input closes, and it stops Ansible.
type watcher struct {
	stop  func()
	ended chan struct{}
}

// watch returns one that never ends if there is no shell to start. Every signal is then passed on.
func watch(child *os.Process) watcher {
	const script = `trap exit INT QUIT TERM HUP USR1 USR2; read -r _; kill -TERM "$1"`
	shell := exec.Command("/bin/sh", "-c", script, "vargate-watcher", strconv.Itoa(child.Pid))
	shell.Env = []string{}
	input, err := shell.StdinPipe()
	if err != nil || shell.Start() != nil {
		return watcher{stop: func() {}}
	}
	ended := make(chan struct{})
	go func() {
		_, _ = shell.Process.Wait()
		close(ended)
	}()
	return watcher{ended: ended, stop: func() {
		_ = shell.Process.Kill()
		<-ended
		_ = input.Close()
	}}
}
