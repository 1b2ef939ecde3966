package repo

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"syscall"
)

var errIrregular = errors.New("not a regular file")

// disk is the machine's own files.
type disk struct{}

func (disk) stat(path string) (fs.FileMode, error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, err
	}
	return info.Mode(), nil
}

func (disk) readLink(path string) (string, error) { return os.Readlink(path) }

func (disk) list(dir string) ([]Entry, error) {
	listed, err := os.ReadDir(dir)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	entries := make([]Entry, len(listed))
	for i, entry := range listed {
		entries[i] = Entry{entry.Name(), entry.Type()}
	}
	return entries, nil
}

// read does without os.File, whose poller and finalizer cost as much as reading a small file does.
func (disk) read(path string, use func(io.Reader, int64) error) error {
	descriptor, err := 0, error(syscall.EINTR)
	for errors.Is(err, syscall.EINTR) {
		// Without O_NONBLOCK, opening a FIFO waits for a writer.
		descriptor, err = syscall.Open(path, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY|syscall.O_CLOEXEC, 0)
	}
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(descriptor) }()
	var info syscall.Stat_t
	if err := syscall.Fstat(descriptor, &info); err != nil {
		return err
	}
	// Repos name the null device where they want an empty file.
	if info.Mode&syscall.S_IFMT != syscall.S_IFREG && path != os.DevNull {
		return errIrregular
	}
	return use(rawFile(descriptor), info.Size)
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
