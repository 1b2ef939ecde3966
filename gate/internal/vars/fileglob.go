package vars

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/repo"
)

// fileGlob lists files of the repo. A pattern that finds none may be for files that the run makes, or that git ignores.
func (s *Scope) fileGlob(call jinja.LookupCall) *value.Value {
	s.readsUntracked()
	var found []string
	sure := true
	chosen := value.NewList(call.Terms...).AllMarks().As(value.Choice)
	for _, term := range call.Terms {
		dirs := s.SearchDirs("files")
		var matches []string
		for _, dir := range dirs {
			if term.Kind == value.String && len(matches) == 0 && !s.Leaves(s.termReading(term), dirs) {
				matches = s.Run.Project.Glob(dir, term.Text, s.Run.Project.AnyFile)
			}
		}
		sure = sure && (len(matches) > 0 || term.Kind == value.String && s.surelyMatchesNothing(term.Text, dirs))
		found = append(found, matches...)
		if s.noteFound(matches); term.Kind == value.Unknown {
			s.noteFound(s.mayFind(term, dirs))
		}
	}
	if !sure {
		return value.NewUnknown(value.Lookup.Because("the lookup fileglob"), chosen)
	}
	return value.NewStrings(found).With(chosen)
}

// mayFind lists the files that a pattern may find, where only a run can tell all of it.
func (s *Scope) mayFind(pattern *value.Value, dirs []string) (paths []string) {
	for _, one := range pattern.Alternatives() {
		var widened strings.Builder
		for _, part := range one.TextParts() {
			if widened.WriteString(part.Text); part.Hole {
				widened.WriteByte('*')
			}
		}
		for _, dir := range dirs {
			paths = append(paths, s.Run.Project.Glob(dir, widened.String(), func(path string, _ bool) bool {
				return s.Run.Workspace().IsFile(path) && (one.Known() || s.mayMean(one, path))
			})...)
		}
	}
	return paths
}

// noteFound enters the files that a lookup finds, and does not open, in the ledger.
func (s *Scope) noteFound(paths []string) {
	for _, path := range paths {
		if s.records() {
			s.Run.Workspace().NotePresence(path)
		}
	}
}

// understandsGlob is false of sets and escapes, which Python reads in its own way, and of ~ and $, which it expands.
func (s *Scope) understandsGlob(pattern string) bool {
	return s.Run.Project.MayList() && !strings.ContainsAny(pattern, `[\~$`) && !strings.ContainsAny(filepath.Dir(pattern), "*?")
}

// globOutlines gives the turns of an include over files that only a run can list. The name of each fits its pattern,
// so that an empty folder of hooks does not stand for every file of the repo. unknown is what the lookup gave.
func (s *Scope) globOutlines(terms []*value.Value, unknown *value.Value) *value.Value {
	var names []*value.Value
	for _, term := range terms {
		if term.Kind != value.String || len(term.Marks) > 0 || !s.understandsGlob(term.Text) {
			return unknown
		}
		folder, pattern := filepath.Split(term.Text)
		var pieces, outlines []*value.Value
		for text := range strings.SplitSeq(strings.ReplaceAll(pattern, "?", "*"), "*") {
			pieces = append(pieces, unknown, value.NewString(text))
		}
		for _, dir := range s.SearchDirs("files") {
			pieces[0] = value.NewString(strings.TrimSuffix(s.Run.Workspace().Join(dir, folder), "/") + "/")
			outlines = append(outlines, value.Concat(pieces...))
		}
		names = append(names, value.Either(unknown.Reason(), nil, outlines...))
	}
	return value.Either(unknown.Reason(), nil, value.NewList(), value.NewList(names...))
}

// surelyMatchesNothing is for a pattern that has found no file in any of dirs.
func (s *Scope) surelyMatchesNothing(pattern string, dirs []string) bool {
	if !s.understandsGlob(pattern) || s.mayHaveMadeFiles() {
		return false
	}
	sample := strings.NewReplacer("*", "x", "?", "x").Replace(pattern)
	var samples []string
	for _, dir := range dirs {
		path := sample
		if !filepath.IsAbs(path) {
			path = dir + "/" + path
		}
		if !s.staysWithin(path) || s.linksOut(filepath.Dir(path)) {
			return false
		}
		samples = append(samples, path)
	}
	return !slices.ContainsFunc(samples, func(path string) bool { return !s.Run.settledByRepo(path, samples...) })
}

// linksOut is true of a folder in which a pattern may match something that lies outside the repo.
func (s *Scope) linksOut(dir string) bool {
	ws := s.Run.Workspace()
	entries, _ := ws.List(dir)
	return slices.ContainsFunc(entries, func(entry repo.Entry) bool {
		return entry.Type&fs.ModeSymlink != 0 && !ws.Contains(filepath.Join(dir, entry.Name))
	})
}
