package repo

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	"github.com/vargate/vargate/gate/internal/source"
)

// Read returns the content of a regular file and enters it in the ledger.
// A missing file gives an error that matches fs.ErrNotExist.
func (w *Workspace) Read(path string) (*source.File, []byte, error) {
	file, data, err := w.ReadPrivate(path)
	if err == nil {
		w.record(file.Name, sha256.Sum256(data))
	}
	return file, data, err
}

// ReadPrivate is Read for what stays out of the ledger: keys, passwords and override files.
func (w *Workspace) ReadPrivate(path string) (file *source.File, data []byte, err error) {
	file = w.File(path)
	err = w.open(file, func(content io.Reader, size int64) error {
		if size > int64(source.FileSize.Max) {
			return source.FileSize.Exceeded(source.Pos{File: file})
		}
		data = make([]byte, size)
		count, err := io.ReadFull(content, data)
		if data = data[:count]; errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
			return nil
		}
		return err
	})
	return file, data, err
}

// Stream is Read for a file that is too large to hold. If use succeeds, it must have read all the content.
func (w *Workspace) Stream(path string, limit source.Limit, use func(*source.File, io.Reader) error) error {
	file, hash := w.File(path), sha256.New()
	err := w.open(file, func(content io.Reader, size int64) error {
		if size > int64(limit.Max) {
			return limit.Exceeded(source.Pos{File: file})
		}
		return use(file, io.TeeReader(io.LimitReader(content, size), hash))
	})
	if err == nil {
		w.record(file.Name, Sum(hash.Sum(nil)))
	}
	return err
}

// SumOf returns the sum of a file of any size.
func (w *Workspace) SumOf(path string) (Sum, error) {
	hash := sha256.New()
	err := w.open(w.File(path), func(content io.Reader, size int64) error {
		_, err := io.CopyN(hash, content, size)
		return err
	})
	return Sum(hash.Sum(nil)), err
}

func (w *Workspace) open(file *source.File, use func(io.Reader, int64) error) error {
	holder, path := w.holder(file.Path)
	err := holder.read(path, use)
	if err == nil || source.IsLimit(err) {
		return err
	}
	return describe(file, err)
}

func describe(file *source.File, err error) error { return fmt.Errorf("%s: %w", file.Name, err) }
