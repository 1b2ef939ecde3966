package repo

import (
	"io/fs"
	"iter"
	"path/filepath"
)

// Entry is one name in a folder. Its Type is that of the entry itself, which may be a link.
type Entry struct {
	Name string
	Type fs.FileMode
}

// Mode is that of what path leads to.
func (w *Workspace) Mode(path string) (fs.FileMode, error) {
	at := w.modes.Get(path, func() (at found) {
		holder, path := w.holder(path)
		at.mode, at.err = holder.stat(path)
		return at
	})
	return at.mode, at.err
}

type found struct {
	mode fs.FileMode
	err  error
}

// IsDir reports whether path leads to a folder.
func (w *Workspace) IsDir(path string) bool {
	mode, err := w.Mode(path)
	return err == nil && mode.IsDir()
}

// IsFile reports whether path leads to something other than a folder.
func (w *Workspace) IsFile(path string) bool {
	mode, err := w.Mode(path)
	return err == nil && !mode.IsDir()
}

// Exists reports whether path leads to anything.
func (w *Workspace) Exists(path string) bool {
	_, err := w.Mode(path)
	return err == nil
}

// IsLink reports whether path is itself a symlink.
func (w *Workspace) IsLink(path string) bool {
	_, err := w.treeOf(path).readLink(path)
	return err == nil
}

// List returns a folder's entries by name.
func (w *Workspace) List(dir string) ([]Entry, error) {
	holder, resolved := w.holder(dir)
	entries, err := holder.list(resolved)
	if err != nil {
		return nil, describe(w.File(dir), err)
	}
	return entries, nil
}

// Tree yields the path of all that lies under dir, in order. It follows no link, and passes over what cannot be
// listed. enter is asked of each folder, by its name.
func (w *Workspace) Tree(dir string, enter func(name string) bool) iter.Seq2[string, Entry] {
	return func(yield func(string, Entry) bool) { w.descend(dir, enter, yield) }
}

// Anywhere enters every folder.
func Anywhere(string) bool { return true }

func (w *Workspace) descend(dir string, enter func(string) bool, yield func(string, Entry) bool) bool {
	entries, _ := w.List(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name)
		if entry.Type.IsDir() && !enter(entry.Name) {
			continue
		}
		if !yield(path, entry) || entry.Type.IsDir() && !w.descend(path, enter, yield) {
			return false
		}
	}
	return true
}
