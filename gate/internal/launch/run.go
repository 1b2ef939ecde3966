// Package launch hands the judged extra vars to Ansible: as a file, or by starting it.
package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
)

// Run starts ansible-playbook with exactly the proposal's extra vars, and waits for it.
// The status is Ansible's, or 128 plus the signal that ended it. With an error, it was not started.
func Run(ctx context.Context, ws *repo.Workspace, p *proposal.Proposal, stdin io.Reader, stdout, stderr io.Writer) (status int, err error) {
	documents, err := runDocuments(p)
	if err != nil {
		return 0, err
	}
	args := slices.Clone(p.Command.Program)
	if len(args) == 0 {
		args = []string{"ansible-playbook"}
	}
	program, err := findProgram(ws, args[0])
	if err != nil {
		return 0, err
	}
	caught := catchSignals()
	defer signal.Stop(caught)
	extraVars, err := servePipes(ws.Abs(cmp.Or(ws.Env["TMPDIR"], "/tmp")), documents)
	if err != nil {
		return 0, err
	}
	defer extraVars.close()

	args[0] = program
	for _, path := range extraVars.paths {
		args = append(args, "--extra-vars", "@"+path)
	}
	return supervise(ctx, caught, &exec.Cmd{
		Path: program, Args: append(args, p.Command.Args()...),
		Dir: ws.Dir, Env: environment(ws, p.SecretEnvNames),
		Stdin: stdin, Stdout: stdout, Stderr: stderr,
	})
}

func supervise(ctx context.Context, caught <-chan os.Signal, command *exec.Cmd) (int, error) {
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	if err := command.Start(); err != nil {
		return 0, fmt.Errorf("cannot start Ansible: %w", err)
	}
	ended := make(chan struct{})
	var relaying sync.WaitGroup
	relaying.Go(func() { relay(ctx, command.Process, caught, ended) })
	// The watcher must be gone before vargate is, or it would signal a process that is no longer Ansible.
	defer relaying.Wait()
	defer close(ended)
	if err := command.Wait(); command.ProcessState == nil {
		return 0, err
	}
	if status, ok := command.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return command.ProcessState.ExitCode(), nil
}

// findProgram searches the workspace's PATH, where exec.LookPath would search vargate's own.
func findProgram(ws *repo.Workspace, name string) (string, error) {
	if strings.Contains(name, "/") {
		return ws.Abs(name), nil
	}
	for _, dir := range filepath.SplitList(ws.Env["PATH"]) {
		if path, err := exec.LookPath(ws.Abs(filepath.Join(dir, name))); err == nil {
			return path, nil
		}
	}
	return "", fmt.Errorf("%s is not on PATH; install ansible-core, or give its path as the first word after --", name)
}

// environment is never nil, which would mean vargate's own.
func environment(ws *repo.Workspace, withheld []string) []string {
	entries := []string{"PWD=" + ws.Dir}
	for name, text := range ws.Env {
		if name != "PWD" && name != secret.IdentityVariable && !slices.Contains(withheld, name) {
			entries = append(entries, name+"="+text)
		}
	}
	slices.Sort(entries)
	return entries
}
