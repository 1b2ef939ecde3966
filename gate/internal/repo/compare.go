package repo

import (
	"path/filepath"
	"strings"
)

// HasSameFiles reports whether the work tree has files of just the names that the workspace's commit has, ignored ones aside.
func (w *Workspace) HasSameFiles() bool {
	listing, _, err := w.commit.git("ls-files", "-z", "-t", "--cached", "--others", "--deleted", "--exclude-standard")
	committed := 0
	for _, found := range w.commit.objects {
		if !found.mode.IsDir() {
			committed++
		}
	}
	for record := range strings.SplitSeq(strings.TrimSuffix(string(listing), "\x00"), "\x00") {
		status, name, _ := strings.Cut(record, " ")
		if _, has := w.commit.objects[filepath.Join(w.Root, name)]; !has || status != "H" {
			return false
		}
		committed--
	}
	return err == nil && committed == 0
}
