package policy

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/vargate/vargate/gate/internal/git"
	"github.com/vargate/vargate/gate/internal/source"
)

var errNoSuchRef = errors.New("no such commit in this clone")

// revision reads one commit through plumbing commands, which run no hook, filter or pager.
type revision struct {
	workspace   *source.Workspace
	ref, commit string
}

type treeEntry struct {
	mode, object, path string
	size               int
}

func openRevision(ws *source.Workspace, ref string) (*revision, error) {
	if !ws.InGit {
		return nil, errors.New("the repo is not a git work tree")
	}
	if strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "^") || strings.ContainsAny(ref, ": \t\r\n\x00") {
		return nil, fmt.Errorf("%q is not a git ref; give a branch, a tag or a commit, such as origin/main", ref)
	}
	r := &revision{workspace: ws, ref: ref}
	out, warnings, err := r.git("rev-parse", "--verify", "--end-of-options", ref+"^{commit}")
	switch {
	case strings.Contains(warnings, "is ambiguous"):
		// git would pick the tag, and whoever can push a branch can often push a tag.
		return nil, fmt.Errorf("%s names more than one thing; write it in full, as in refs/remotes/origin/main", ref)
	case strings.Contains(warnings, "Needed a single revision"):
		return nil, fmt.Errorf("%s: %w; fetch it first: %s", ref, errNoSuchRef, fetchCommand(ref))
	case err != nil:
		return nil, err
	}
	r.commit = string(bytes.TrimSpace(out))
	return r, nil
}

func fetchCommand(ref string) string {
	const fetch = "git fetch --no-tags --depth=1 origin "
	if branch, ok := strings.CutPrefix(strings.TrimPrefix(ref, "refs/remotes/"), "origin/"); ok {
		return fetch + "+refs/heads/" + branch + ":refs/remotes/origin/" + branch
	}
	switch {
	case strings.ContainsAny(ref, "~^"):
		return "git fetch --unshallow origin"
	case len(ref) >= 40 && strings.Trim(ref, "0123456789abcdef") == "":
		return fetch + ref
	}
	return fetch + ref + ":" + ref
}

func (r *revision) read(path string) ([]byte, error) {
	file := r.workspace.File(path)
	entries, err := r.list(path, false)
	switch {
	case err != nil:
		return nil, err
	case len(entries) != 1 || entries[0].path != path:
		return nil, fmt.Errorf("%s: %w at %s", file.Name, fs.ErrNotExist, r.ref)
	case !strings.HasPrefix(entries[0].mode, "100"):
		return nil, r.notRegular(path)
	case entries[0].size > source.FileSize.Max:
		return nil, source.FileSize.Exceeded(source.Pos{File: file})
	}
	data, _, err := r.git("cat-file", "blob", entries[0].object)
	return data, err
}

func (r *revision) regoFiles(path string) ([]string, error) {
	entries, err := r.list(path, true)
	var paths []string
	for _, entry := range entries {
		if !strings.HasPrefix(entry.mode, "100") {
			return nil, r.notRegular(entry.path)
		}
		if strings.HasSuffix(entry.path, ".rego") {
			paths = append(paths, entry.path)
		}
	}
	return paths, err
}

func (r *revision) notRegular(path string) error {
	return source.Errorf(source.Pos{File: r.workspace.File(path)}, "at %s this is a folder, a symlink or a submodule, which is not followed", r.ref)
}

func (r *revision) list(path string, recursive bool) ([]treeEntry, error) {
	args := []string{"ls-tree", "-z", "--long", "--full-tree"}
	if recursive {
		args = append(args, "-r")
	}
	out, _, err := r.git(append(args, r.commit, "--", r.workspace.File(path).Name)...)
	if err != nil {
		return nil, err
	}
	var entries []treeEntry
	for record := range strings.SplitSeq(string(out), "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 4 {
			// Only a blob has a size.
			size, _ := strconv.Atoi(fields[3])
			entries = append(entries, treeEntry{fields[0], fields[2], filepath.Join(r.workspace.Root, name), size})
		}
	}
	return entries, nil
}

func (r *revision) git(args ...string) (stdout []byte, stderr string, err error) {
	if stdout, stderr, err = git.Run(r.workspace, "", append([]string{"--literal-pathspecs"}, args...)...); err != nil {
		err = fmt.Errorf("git %s could not read %s (%w): %s", args[0], r.ref, err, strings.Join(strings.Fields(stderr), " "))
	}
	return stdout, stderr, err
}
