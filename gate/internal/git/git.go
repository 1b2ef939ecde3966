// Package git runs git so that it starts no program that the repo configures, and fetches nothing.
package git

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/vargate/vargate/gate/internal/source"
)

const timeout = 10 * time.Second

// Run runs one command that only reads, at the repo's root.
func Run(workspace *source.Workspace, stdin string, args ...string) (stdout []byte, stderr string, err error) {
	program, err := find(workspace.Env["PATH"])
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	settings := []string{"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "core.warnAmbiguousRefs=true"}
	command := exec.CommandContext(ctx, program, append(settings, args...)...)
	var messages strings.Builder
	command.Dir, command.Env, command.Stdin, command.Stderr = workspace.Root, environment(workspace.Env), strings.NewReader(stdin), &messages
	command.WaitDelay = time.Second
	stdout, err = command.Output()
	return stdout, messages.String(), err
}

// environment keeps the user's own git config, for safe.directory, and allows no transport:
// a partial clone would otherwise fetch what it lacks.
func environment(env map[string]string) []string {
	kept := []string{
		"LC_ALL=C", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_TERMINAL_PROMPT=0",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0",
	}
	for name, text := range env {
		if name == "PATH" || name == "HOME" || name == "XDG_CONFIG_HOME" || name == "SUDO_UID" || strings.HasPrefix(name, "GIT_CONFIG_") {
			kept = append(kept, name+"="+text)
		}
	}
	return kept
}

// find passes over relative folders, which would lead into the repo.
func find(searchPath string) (string, error) {
	if searchPath == "" {
		searchPath = "/usr/local/bin:/usr/bin:/bin"
	}
	for _, dir := range filepath.SplitList(searchPath) {
		if filepath.IsAbs(dir) {
			if program, err := exec.LookPath(filepath.Join(dir, "git")); err == nil {
				return program, nil
			}
		}
	}
	return "", errors.New("git is not on the PATH; --policy-ref and trusted_files need it")
}
