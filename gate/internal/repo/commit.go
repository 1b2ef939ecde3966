package repo

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// ErrNoSuchRef is the cause where a ref is well formed, and this clone lacks it.
var ErrNoSuchRef = errors.New("no such commit in this clone")

// commit is the files of one commit, read through plumbing commands, which run no hook, filter or pager.
type commit struct {
	// workTree runs git.
	workTree *Workspace
	ref      string
	objects  map[string]object
	folders  map[string][]Entry
	// borrowed has the files and folders that are taken from the disk.
	borrowed map[string]bool
}

type object struct {
	id   string
	mode fs.FileMode
}

// gitModes has what each mode of a git tree stands for. The last is a submodule.
var gitModes = map[string]fs.FileMode{
	"040000": fs.ModeDir | 0o755, "100644": 0o644, "100755": 0o755, "120000": fs.ModeSymlink, "160000": fs.ModeIrregular,
}

// At returns the workspace with the repo's files as they are at a git ref. Nothing is checked out.
func (w *Workspace) At(ref string) (*Workspace, error) {
	if !w.InGit {
		return nil, errors.New("the repo is not a git work tree")
	}
	c := &commit{workTree: w, ref: ref, objects: map[string]object{w.Root: {mode: gitModes["040000"]}}, folders: map[string][]Entry{}}
	id, err := c.resolve()
	if err != nil {
		return nil, err
	}
	listing, _, err := c.git("ls-tree", "-z", "-r", "-t", "--full-tree", id)
	if err != nil {
		return nil, err
	}
	for record := range strings.SplitSeq(string(listing), "\x00") {
		head, name, _ := strings.Cut(record, "\t")
		if fields := strings.Fields(head); len(fields) == 3 {
			path, mode := filepath.Join(w.Root, name), gitModes[fields[0]]
			c.objects[path] = object{fields[2], mode}
			c.folders[filepath.Dir(path)] = append(c.folders[filepath.Dir(path)], Entry{filepath.Base(path), mode.Type()})
		}
	}
	at := w.In(w.Dir)
	at.commit = c
	return at, nil
}

// AtWithInstalled is At, with what no commit holds taken from the disk: submodules, and what git ignores, such as installed roles.
func (w *Workspace) AtWithInstalled(ref string) (*Workspace, error) {
	at, err := w.At(ref)
	if err != nil {
		return nil, err
	}
	c := at.commit
	ignored, _, err := c.git("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	c.borrowed = map[string]bool{}
	for path, found := range c.objects {
		if found.mode == fs.ModeIrregular {
			c.borrowed[path] = true
			entries := c.folders[filepath.Dir(path)]
			entries[slices.IndexFunc(entries, func(entry Entry) bool { return entry.Name == filepath.Base(path) })].Type = fs.ModeDir
		}
	}
	for name := range strings.SplitSeq(strings.TrimSuffix(string(ignored), "\x00"), "\x00") {
		path := filepath.Join(w.Root, name)
		if _, committed := c.objects[path]; !committed {
			c.borrowed[path] = true
			c.addEntry(path)
		}
	}
	return at, err
}

// Holding returns the workspace that has a path as the commit fixes it: this one, or a submodule at the commit that is recorded for it.
func (w *Workspace) Holding(path string) (*Workspace, error) {
	for dir := filepath.Dir(path); w.commit != nil && dir != w.Root && Within(w.Root, dir); dir = filepath.Dir(dir) {
		if found := w.commit.objects[dir]; found.mode == fs.ModeIrregular {
			submodule, err := (&Workspace{Dir: dir, Root: dir, Env: w.Env, InGit: true}).At(found.id)
			if err != nil {
				return nil, err
			}
			return submodule.Holding(path)
		}
	}
	return w, nil
}

// addEntry lists a borrowed path in its folder, and makes up the folders above it that the commit lacks.
func (c *commit) addEntry(path string) {
	mode, _ := disk{}.stat(path)
	folder := filepath.Dir(path)
	if _, known := c.objects[folder]; !known {
		c.objects[folder] = object{mode: gitModes["040000"]}
		c.addEntry(folder)
	}
	c.folders[folder] = append(c.folders[folder], Entry{filepath.Base(path), mode.Type()})
}

func (c *commit) borrows(path string) bool {
	for ; len(c.borrowed) > 0 && path != c.workTree.Root; path = filepath.Dir(path) {
		if c.borrowed[path] {
			return true
		}
	}
	return false
}

// Ref is the git ref that the repo's files come from, or "" for the work tree.
func (w *Workspace) Ref() string {
	if w.commit == nil {
		return ""
	}
	return w.commit.ref
}

func (c *commit) resolve() (id string, err error) {
	if strings.HasPrefix(c.ref, "-") || strings.HasPrefix(c.ref, "^") || strings.ContainsAny(c.ref, ": \t\r\n\x00") {
		return "", fmt.Errorf("%q is not a git ref; give a branch, a tag or a commit, such as origin/main", c.ref)
	}
	parse := []string{"rev-parse", "--verify", "--end-of-options", c.ref + "^{commit}"}
	out, warnings, err := c.git(parse...)
	if warnings == "" {
		return string(bytes.TrimSpace(out)), err
	}
	if _, others, _ := c.git(append([]string{"-c", "core.warnAmbiguousRefs=false"}, parse...)...); others != warnings {
		// git would pick the tag, and whoever can push a branch can often push a tag.
		return "", fmt.Errorf("%s names more than one thing; write it in full, as in refs/remotes/origin/main", c.ref)
	}
	if _, _, unusable := c.git("rev-parse", "--git-dir"); err != nil && unusable == nil {
		return "", fmt.Errorf("%s: %w; fetch it first: %s", c.ref, ErrNoSuchRef, fetchCommand(c.ref))
	}
	return string(bytes.TrimSpace(out)), err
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

func (c *commit) stat(path string) (fs.FileMode, error) {
	found, ok := c.objects[path]
	if !ok || found.mode == fs.ModeSymlink {
		return 0, fmt.Errorf("%w at %s", fs.ErrNotExist, c.ref)
	}
	return found.mode, nil
}

func (c *commit) readLink(path string) (string, error) {
	if c.objects[path].mode != fs.ModeSymlink {
		return "", fs.ErrInvalid
	}
	target, _ := disk{}.readLink(path)
	content, err := c.blob(c.objects[path].id, []byte(target))
	return string(content), err
}

func (c *commit) list(dir string) ([]Entry, error) {
	if mode, err := c.stat(dir); err != nil || !mode.IsDir() {
		return nil, cmp.Or(err, error(syscall.ENOTDIR))
	}
	return slices.SortedFunc(slices.Values(c.folders[dir]), func(a, b Entry) int { return cmp.Compare(a.Name, b.Name) }), nil
}

func (c *commit) read(path string, use func(io.Reader, int64) error) error {
	if mode, err := c.stat(path); err != nil || !mode.IsRegular() {
		return cmp.Or(err, errIrregular)
	}
	_, onDisk, _ := c.workTree.ReadPrivate(path)
	content, err := c.blob(c.objects[path].id, onDisk)
	if err != nil {
		return err
	}
	return use(bytes.NewReader(content), int64(len(content)))
}

// blob returns an object's content. Most files are the same in the work tree, which spares starting git for each.
func (c *commit) blob(id string, likely []byte) ([]byte, error) {
	hash := sha1.New()
	if len(id) == hex.EncodedLen(sha256.Size) {
		hash = sha256.New()
	}
	fmt.Fprintf(hash, "blob %d\x00%s", len(likely), likely)
	if hex.EncodeToString(hash.Sum(nil)) == id {
		return likely, nil
	}
	content, _, err := c.git("cat-file", "blob", id)
	return content, err
}

func (c *commit) git(args ...string) (stdout []byte, stderr string, err error) {
	if stdout, stderr, err = c.workTree.git("", args...); err != nil {
		err = fmt.Errorf("git %s could not read %s (%w): %s", args[0], c.ref, err, strings.Join(strings.Fields(stderr), " "))
	}
	return stdout, stderr, err
}
