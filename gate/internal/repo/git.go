package repo

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const gitTimeout = 10 * time.Second

// git runs one command that only reads, at the repo's root. It starts no program that the repo configures, and fetches nothing.
func (w *Workspace) git(stdin string, args ...string) (stdout []byte, stderr string, err error) {
	program, err := findGit(w.Env["PATH"])
	if err != nil {
		return nil, "", err
	}
	ctx, cancel := context.WithTimeout(context.Background(), gitTimeout)
	defer cancel()
	settings := []string{"--no-pager", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null", "-c", "core.warnAmbiguousRefs=true"}
	command := exec.CommandContext(ctx, program, append(settings, args...)...)
	var messages strings.Builder
	command.Dir, command.Env, command.Stdin, command.Stderr = w.Root, gitEnvironment(w.Env), strings.NewReader(stdin), &messages
	command.WaitDelay = time.Second
	stdout, err = command.Output()
	return stdout, messages.String(), err
}

// gitEnvironment keeps the user's own git config, for safe.directory, and allows no transport:
// a partial clone would otherwise fetch what it lacks.
func gitEnvironment(env map[string]string) []string {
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

// findGit passes over relative folders, which would lead into the repo.
func findGit(searchPath string) (string, error) {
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
	return "", errors.New("git is not on the PATH; diff, --policy-ref and trusted_files need it")
}

// Head is the commit that is checked out, or "" where git cannot say.
func (w *Workspace) Head() string {
	if !w.InGit {
		return ""
	}
	id, _, _ := w.git("", "rev-parse", "--verify", "--quiet", "HEAD")
	return strings.TrimSpace(string(id))
}

// IsTracked reports whether git has a file in its index.
func (w *Workspace) IsTracked(path string) bool {
	if !w.InGit {
		return false
	}
	listed, _, _ := w.git("", "--literal-pathspecs", "ls-files", "--", path)
	return len(listed) > 0
}

// Ignored returns those of the names, from the repo's root, that git ignores and does not track. Where git cannot say, none is.
func (w *Workspace) Ignored(names []string) map[string]bool {
	ignored := map[string]bool{}
	if len(names) == 0 || !w.InGit {
		return ignored
	}
	// It fails when nothing is ignored.
	listed, _, _ := w.git("./"+strings.Join(names, "\x00./")+"\x00", "check-ignore", "-z", "--stdin")
	for name := range strings.SplitSeq(string(listed), "\x00") {
		ignored[strings.TrimPrefix(name, "./")] = true
	}
	return ignored
}
