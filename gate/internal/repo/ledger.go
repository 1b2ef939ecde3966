package repo

import (
	"crypto/sha256"
	"io/fs"
	"maps"
	"path/filepath"
	"sync"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// Sum is the SHA-256 of a file's content.
type Sum = [sha256.Size]byte

// ledger remembers what was read, so that an approval can cover it.
type ledger struct {
	sync.Mutex
	sums map[string]Sum
	// present has the type of each path that a run only looks for.
	present map[string]fs.FileMode
}

// Note enters a file of any size in the ledger without keeping its content.
func (w *Workspace) Note(path string) error {
	if w.isNoted(w.File(path).Name) {
		return nil
	}
	sum, err := w.SumOf(path)
	if err == nil {
		w.record(w.File(path).Name, sum)
	}
	return err
}

// NoteLink enters where a symlink points.
func (w *Workspace) NoteLink(path string) {
	if target, err := w.treeOf(path).readLink(path); err == nil {
		w.record(w.File(filepath.Dir(path)).Name+"/"+filepath.Base(path)+" (a link)", sha256.Sum256([]byte(target)))
	}
}

// NotePresence enters that a path of the repo leads to something, for a run that asks no more than that.
func (w *Workspace) NotePresence(path string) {
	if mode, err := w.Mode(path); err == nil && w.Contains(path) && w.Real(path) != w.Root {
		name := w.File(w.Real(path)).Name
		w.ledger.Lock()
		defer w.ledger.Unlock()
		lazy.Put(&w.ledger.present, name, mode.Type())
	}
}

func (w *Workspace) isNoted(name string) bool {
	w.ledger.Lock()
	defer w.ledger.Unlock()
	_, noted := w.ledger.sums[name]
	return noted
}

// record enters content in the ledger under its repo-relative name.
func (w *Workspace) record(name string, sum Sum) {
	w.ledger.Lock()
	defer w.ledger.Unlock()
	lazy.Put(&w.ledger.sums, name, sum)
}

// Ledger returns the sum of each file read so far, by File.Name.
func (w *Workspace) Ledger() map[string]Sum {
	w.ledger.Lock()
	defer w.ledger.Unlock()
	sums, present := maps.Clone(w.ledger.sums), maps.Clone(w.ledger.present)
	// A file that was read shows that it is there, and so are its folders.
	for name := range sums {
		for ; len(present) > 0 && name != filepath.Dir(name); name = filepath.Dir(name) {
			delete(present, name)
		}
	}
	for name, kind := range present {
		lazy.Put(&sums, name+" (looked for)", sha256.Sum256([]byte(kind.String())))
	}
	return sums
}
