package inventory

import (
	"io/fs"
	"slices"

	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// maxVisits bounds how often links may lead one walk into the same folder, since a few can multiply it.
const maxVisits = 16

// walk guards a descent through folders whose links are followed.
type walk struct {
	ws     *repo.Workspace
	open   []string
	visits map[string]int
}

// each visits a folder's entries in order.
func (w *walk) each(dir string, visit func(repo.Entry) error) error {
	if err := w.enter(dir); err != nil {
		return err
	}
	defer func() { w.open = w.open[:len(w.open)-1] }()
	entries, err := w.ws.List(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := visit(entry); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) enter(dir string) error {
	resolved, pos := w.ws.Real(dir), source.Pos{File: w.ws.File(dir)}
	switch {
	case slices.Contains(w.open, resolved):
		return source.Errorf(pos, "the link leads back to a folder that holds it")
	case len(w.open) >= source.Nesting.Max:
		return source.Nesting.Exceeded(pos)
	case w.visits[resolved] >= maxVisits:
		return source.Errorf(pos, "more than %d links lead to this folder", maxVisits)
	}
	if w.visits == nil {
		w.visits = map[string]int{}
	}
	w.visits[resolved]++
	w.open = append(w.open, resolved)
	return nil
}

// typeOf is the type of what an entry leads to. It is false for a link that leads nowhere.
func typeOf(ws *repo.Workspace, dir string, entry repo.Entry) (fs.FileMode, bool) {
	if entry.Type&fs.ModeSymlink == 0 {
		return entry.Type, true
	}
	mode, err := ws.Mode(dir + "/" + entry.Name)
	if err != nil {
		return 0, false
	}
	return mode.Type(), true
}
