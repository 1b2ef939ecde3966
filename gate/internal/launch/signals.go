package launch

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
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

// relay passes signals to the child until it has ended. Cancelling ctx sends it SIGTERM.
func relay(ctx context.Context, child *os.Process, caught <-chan os.Signal, ended <-chan struct{}) {
	// A caller may cancel because of a signal that is on its way here too. The child should get only that one.
	const grace = 100 * time.Millisecond
	var deadline <-chan time.Time
	cancelled, signalled := ctx.Done(), false
	for {
		select {
		case <-ended:
			return
		case one := <-caught:
			signalled = true
			if !fromKeyboard(one) {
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

// fromKeyboard reports whether the terminal sent the signal. It then sent it to the child as well,
// which shares vargate's process group so that it can prompt.
func fromKeyboard(one os.Signal) bool {
	if one != syscall.SIGINT && one != syscall.SIGQUIT {
		return false
	}
	terminal, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	defer terminal.Close()
	foreground, err := unix.IoctlGetInt(int(terminal.Fd()), unix.TIOCGPGRP)
	return err == nil && foreground == syscall.Getpgrp()
}
