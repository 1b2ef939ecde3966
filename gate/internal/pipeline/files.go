package pipeline

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/vargate/vargate/gate/internal/source"
)

// Files lists the repo's own files, by absolute path and in order. It leaves out what is installed or cached,
// and symlinks that do not lead to a file of the repo. A folder that cannot be listed is passed over.
func Files(ws *source.Workspace) ([]string, error) {
	entries, err := os.ReadDir(ws.Root)
	if err != nil {
		return nil, err
	}
	return appendFiles(nil, ws, ws.Root, entries), nil
}

func appendFiles(files []string, ws *source.Workspace, dir string, entries []fs.DirEntry) []string {
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case entry.Name() == ".git":
		case entry.Type().IsRegular():
			files = append(files, path)
		case entry.Type()&fs.ModeSymlink != 0:
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && ws.Contains(path) {
				files = append(files, path)
			}
		case entry.IsDir() && !slices.Contains(cacheFolders, entry.Name()):
			if inner, err := os.ReadDir(path); err == nil && !isInstalled(path, inner) {
				files = appendFiles(files, ws, path, inner)
			}
		}
	}
	return files
}

var cacheFolders = []string{"node_modules", "site-packages", "__pycache__", ".tox", ".nox", ".terraform", ".ansible", ".direnv"}

// isInstalled knows a virtualenv, a conda environment, and what ansible-galaxy has installed.
func isInstalled(dir string, entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		switch entry.Name() {
		case "pyvenv.cfg", "conda-meta":
			return true
		case "MANIFEST.json":
			return filepath.Base(filepath.Dir(filepath.Dir(dir))) == "ansible_collections"
		case "meta":
			return source.Exists(filepath.Join(dir, "meta", ".galaxy_install_info"))
		}
		return false
	})
}
