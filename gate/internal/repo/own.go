package repo

import (
	"io/fs"
	"path/filepath"
	"slices"
)

// OwnFiles lists the repo's own files, by absolute path and in order. It leaves out what is installed or cached,
// and symlinks that do not lead to a file of the repo. A folder that cannot be listed is passed over.
func (w *Workspace) OwnFiles() ([]string, error) {
	entries, err := w.List(w.Root)
	if err != nil {
		return nil, err
	}
	return w.appendFiles(nil, w.Root, entries), nil
}

func (w *Workspace) appendFiles(files []string, dir string, entries []Entry) []string {
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name)
		switch {
		case entry.Name == ".git":
		case entry.Type.IsRegular():
			files = append(files, path)
		case entry.Type&fs.ModeSymlink != 0:
			if mode, err := w.Mode(path); err == nil && mode.IsRegular() && w.Contains(path) {
				files = append(files, path)
			}
		case entry.Type.IsDir() && !slices.Contains(cacheFolders, entry.Name):
			if inner, err := w.List(path); err == nil && !w.isInstalled(path, inner) {
				files = w.appendFiles(files, path, inner)
			}
		}
	}
	return files
}

var cacheFolders = []string{"node_modules", "site-packages", "__pycache__", ".tox", ".nox", ".terraform", ".ansible", ".direnv"}

// isInstalled knows a virtualenv, a conda environment, and what ansible-galaxy has installed.
func (w *Workspace) isInstalled(dir string, entries []Entry) bool {
	return slices.ContainsFunc(entries, func(entry Entry) bool {
		switch entry.Name {
		case "pyvenv.cfg", "conda-meta":
			return true
		case "MANIFEST.json":
			return filepath.Base(filepath.Dir(filepath.Dir(dir))) == "ansible_collections"
		case "meta":
			return w.Exists(filepath.Join(dir, "meta", ".galaxy_install_info"))
		}
		return false
	})
}
