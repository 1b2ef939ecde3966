package source

import (
	"crypto/sha256"
	"errors"
	"io"
	"maps"
	"sync"
	"syscall"
)

// Sum is the SHA-256 of a file's content.
type Sum = [sha256.Size]byte

// ledger remembers what was read, so that an approval can cover it.
type ledger struct {
	sync.Mutex
	sums map[string]Sum
}

// Read returns the content of a regular file and enters it in the ledger.
// A missing file gives an error that matches fs.ErrNotExist.
func (w *Workspace) Read(path string) (*File, []byte, error) {
	file, data, err := w.ReadPrivate(path)
	if err == nil {
		w.record(file.Name, sha256.Sum256(data))
	}
	return file, data, err
}

// ReadPrivate is Read for what stays out of the ledger: keys, passwords and override files.
func (w *Workspace) ReadPrivate(path string) (*File, []byte, error) {
	file := w.File(path)
	descriptor, size, err := openRegular(file)
	if err != nil {
		return file, nil, err
	}
	defer func() { _ = syscall.Close(descriptor) }()
	if size > int64(FileSize.Max) {
		return file, nil, FileSize.Exceeded(Pos{File: file})
	}
	data := make([]byte, size)
	count, err := io.ReadFull(rawFile(descriptor), data)
	if err != nil && !errors.Is(err, io.ErrUnexpectedEOF) && !errors.Is(err, io.EOF) {
		return file, nil, describe(file, err)
	}
	return file, data[:count], nil
}

// Note enters a file of any size in the ledger without keeping its content.
func (w *Workspace) Note(path string) error {
	file := w.File(path)
	descriptor, size, err := openRegular(file)
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(descriptor) }()
	hash := sha256.New()
	if _, err := io.CopyN(hash, rawFile(descriptor), size); err != nil {
		return describe(file, err)
	}
	w.record(file.Name, Sum(hash.Sum(nil)))
	return nil
}

// record enters content in the ledger under its repo-relative name.
func (w *Workspace) record(name string, sum Sum) {
	w.ledger.Lock()
	defer w.ledger.Unlock()
	if w.ledger.sums == nil {
		w.ledger.sums = map[string]Sum{}
	}
	w.ledger.sums[name] = sum
}

// Ledger returns the sum of each file read so far, by File.Name.
func (w *Workspace) Ledger() map[string]Sum {
	w.ledger.Lock()
	defer w.ledger.Unlock()
	return maps.Clone(w.ledger.sums)
}

// openRegular does without os.File, whose poller and finalizer cost as much as reading a small file does.
func openRegular(file *File) (descriptor int, size int64, err error) {
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		// Without O_NONBLOCK, opening a FIFO waits for a writer.
		descriptor, err = syscall.Open(file.Path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY|syscall.O_CLOEXEC, 0)
	}
	if err != nil {
		return 0, 0, describe(file, err)
	}
	var info syscall.Stat_t
	if err = syscall.Fstat(descriptor, &info); err == nil && info.Mode&syscall.S_IFMT != syscall.S_IFREG {
		err = errors.New("not a regular file")
	}
	if err != nil {
		_ = syscall.Close(descriptor)
		return 0, 0, describe(file, err)
	}
	return descriptor, info.Size, nil
}

type rawFile int

func (f rawFile) Read(buffer []byte) (int, error) {
	switch count, err := syscall.Read(int(f), buffer); {
	case errors.Is(err, syscall.EINTR):
		return 0, nil
	case err != nil:
		return 0, err
	case count == 0:
		return 0, io.EOF
	default:
		return count, nil
	}
}
