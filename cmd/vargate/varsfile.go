package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// removeVarsFile removes what an earlier run left at --vars-file.
func (a *app) removeVarsFile() error {
	if a.varsFile == "" {
		return nil
	}
	if slices.ContainsFunc(a.reports.files, func(file reportFile) bool { return a.path(file.name) == a.path(a.varsFile) }) {
		return fmt.Errorf("--vars-file and --output both name %s. Give each a file of its own", a.varsFile)
	}
	stale, err := os.Lstat(a.path(a.varsFile))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fmt.Errorf("--vars-file: %w", err)
	case !stale.Mode().IsRegular():
		return fmt.Errorf("--vars-file: %s is not a regular file", a.varsFile)
	case a.readsAsExtraVars(stale):
		return fmt.Errorf("--vars-file would replace %s, which the command reads. Give it a name of its own", a.varsFile)
	}
	return os.Remove(a.path(a.varsFile))
}

// readsAsExtraVars reports whether some argument names the file with an @.
func (a *app) readsAsExtraVars(file fs.FileInfo) bool {
	for _, arg := range a.args {
		if _, name, found := strings.Cut(arg, "@"); found {
			if named, err := os.Stat(a.path(name)); err == nil && os.SameFile(file, named) {
				return true
			}
		}
	}
	return false
}

// writeVarsFile makes a new file that only its owner can read, and follows no link to do so.
func writeVarsFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}
