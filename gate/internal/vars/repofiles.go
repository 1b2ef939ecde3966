package vars

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// controlDisk is what a run knows of the files of the control node.
type controlDisk struct {
	// unchecked are the tasks so far of which nobody has yet asked whether they may write there.
	unchecked []*Scope
	written   bool
	ignored   map[string]bool
	checks    int
	// rewritten has the paths that tasks have put an override's text in.
	rewritten []*value.Value
}

// NoteRewritten records a path of the control node that a task puts an override's text in.
func (r *Run) NoteRewritten(path *value.Value) {
	for _, one := range path.Alternatives() {
		if !slices.ContainsFunc(r.disk.rewritten, func(known *value.Value) bool { return value.Same(known, one) }) {
			r.disk.rewritten = append(r.disk.rewritten, one)
			r.lasting.forget()
		}
	}
}

// HasRewritten reports whether there is any such path so far.
func (r *Run) HasRewritten() bool { return len(r.disk.rewritten) > 0 }

// noteIfRewritten reports a file that the run reads after it has put an override's text there. found has what the repo holds under the name.
func (s *Scope) noteIfRewritten(name *Reading, dirs, found []string) {
	if !s.Run.HasRewritten() || !s.records() {
		return
	}
	isRead := func(written *value.Value) bool {
		if !written.Known() && !name.Value.Known() {
			return written.Glob() == name.Value.Glob()
		}
		// A relative path starts from a folder that hangs on the connection.
		tail := value.Concat(value.GiveUp(value.Reason{}), value.NewString("/"+strings.TrimPrefix(filepath.Clean(written.Text), "/")))
		if !written.Known() {
			tail = written
		}
		return slices.ContainsFunc(found, tail.Pattern().Matches) || len(found) == 0 && name.Value.Known() &&
			slices.ContainsFunc(dirs, func(dir string) bool {
				return tail.Pattern().Matches(s.Run.Workspace().Join(dir, name.Value.Str()))
			})
	}
	if slices.ContainsFunc(s.Run.disk.rewritten, isRead) {
		s.readsUntracked()
		s.Run.Gap(name.Pos, value.InVarsFile, value.Machine.Because("the run puts an override in "+DescribeName(name)+", and then reads it"), true)
	}
}

// NoteTask is told of each task that the walk has passed.
func (s *Scope) NoteTask() {
	if disk := &s.Run.disk; !disk.written {
		disk.unchecked = append(disk.unchecked, s)
	}
}

// mayHaveMadeFiles reports whether the run may have added a file to the control node by now.
func (s *Scope) mayHaveMadeFiles() bool {
	disk := &s.Run.disk
	for len(disk.unchecked) > 0 && !disk.written {
		task := disk.unchecked[0]
		disk.unchecked = disk.unchecked[1:]
		disk.written = task.Without().mayMakeFiles() || disk.written
	}
	// In batches, a later task may have run for another host. In a loop, this one may have.
	return disk.written || s.play.InBatches() ||
		s.loop != nil && s.Task != nil && s.Without().mayMakeFiles() ||
		slices.ContainsFunc(s.Run.Gaps, func(gap value.Gap) bool { return gap.HidesTasks })
}

func (s *Scope) mayMakeFiles() (may bool) {
	module, dependence := s.Task.Plugin(), s.Dependence()
	switch {
	case dependence.Runs || dependence.Secret:
		// The lookups pipe and password can write.
		return true
	case module.Is(catalogue.Bookkeeping) || module.Is(catalogue.GathersFacts):
		return false
	case module.Name == "fetch" || module.Name == "synchronize" || s.Keyword("delegate_to") != nil || s.Hosts() == nil:
		return true
	}
	// A connection that itself asks about a file must not come back here.
	outer := s.Run.disk.written
	s.Run.disk.written = true
	defer func() { s.Run.disk.written = outer }()
	s.Some(func(one *Scope) bool {
		may = one.IsControlNode() || one.IsNamedAsControlNode() || one.Read("ansible_connection").Value.Kind == value.Unknown
		return !may
	})
	return may
}

// settledByRepo reports whether a path is the repo's to have or to lack: it leads into the repo, and git does not ignore it.
// alike are paths that may be asked about next.
func (r *Run) settledByRepo(path string, alike ...string) bool {
	ws, disk := r.Workspace(), &r.disk
	if !ws.Contains(path) {
		return false
	}
	if _, asked := disk.ignored[path]; !asked {
		if disk.checks++; disk.checks > source.IgnoreChecks.Max && ws.InGit {
			return false
		}
		names, asking := map[string]string{}, []string(nil)
		for _, one := range append(alike, path) {
			if ws.Contains(one) {
				// Only with its slash is a folder that is not there seen to be ignored.
				if names[one] = ws.File(ws.Real(one)).Name; !ws.Exists(one) {
					asking = append(asking, names[one]+"/")
				}
				asking = append(asking, names[one])
			}
		}
		ignored := ws.Ignored(asking)
		for one, name := range names {
			lazy.Put(&disk.ignored, one, ignored[name] || ignored[name+"/"])
		}
	}
	return !disk.ignored[path]
}

// forOtherHosts gives the path as each host of the play would have it, so that git is asked once for them all.
func (s *Scope) forOtherHosts(path string) (paths []string) {
	if _, asked := s.Run.disk.ignored[path]; asked || s.host == noHost || s.play.Hosts == nil {
		return nil
	}
	hosts := s.Run.Inventory
	if at := strings.LastIndex(path, hosts.Name(s.host)); at > len(s.Run.Workspace().Root) {
		for _, host := range s.play.Hosts.IDs() {
			paths = append(paths, path[:at]+hosts.Name(host)+path[at+len(hosts.Name(s.host)):])
		}
	}
	return paths
}

// staysWithin is true of an absolute path that looks at nothing outside the repo on its way. A relative one starts
// from a folder that hangs on the connection and the version of Ansible.
func (s *Scope) staysWithin(path string) bool {
	ws := s.Run.Workspace()
	if !repo.Within(ws.Root, path) || strings.Contains(path, "\x00") {
		return false
	}
	for end := len(ws.Root); end <= len(path); end++ {
		if (end == len(path) || path[end] == '/') && !ws.Contains(ws.Real(path[:end])) {
			return false
		}
	}
	return true
}

// FileType answers Jinja's file tests.
func (e environment) FileType(path string) (mode fs.FileMode, exists, known bool) {
	e.readsUntracked()
	ws := e.Run.Workspace()
	if !e.staysWithin(path) {
		return 0, false, false
	}
	resolved := ws.Real(path)
	if !e.Run.settledByRepo(resolved, e.forOtherHosts(resolved)...) {
		return 0, false, false
	}
	mode, err := ws.Mode(resolved)
	if err != nil {
		return 0, false, !e.mayHaveMadeFiles()
	}
	// The system needs a folder before each "..", and before a last "/" or ".".
	for _, step := range []string{"/..", "/.", "/"} {
		if at := strings.LastIndex(path, step); at > 0 && (step == "/.." || at+len(step) == len(path)) && !ws.IsDir(ws.Real(path[:at])) {
			return 0, false, false
		}
	}
	return mode, true, true
}

// NoteAsked enters what a file test finds in the ledger.
func (e environment) NoteAsked(path *value.Value, aboutLink bool) {
	e.readsUntracked()
	for _, whole := range e.LocalPaths(path) {
		if ws := e.Run.Workspace(); e.records() {
			if ws.NotePresence(whole); aboutLink && ws.Contains(filepath.Dir(whole)) {
				ws.NoteLink(whole)
			}
		}
	}
}

// LocalPaths has what a path may mean on the control node, where a relative one starts from either of two folders.
func (s *Scope) LocalPaths(path *value.Value) (paths []string) {
	ws := s.Run.Workspace()
	for _, one := range path.Alternatives() {
		for _, dir := range slices.Compact([]string{ws.Dir, s.play.Dir}) {
			if one.Kind == value.String {
				paths = append(paths, ws.Join(dir, one.Text))
			} else if one.Parts != nil {
				paths = append(paths, s.Run.Project.Glob(dir, one.Glob(), func(found string, _ bool) bool { return s.mayMean(one, found) })...)
			}
		}
	}
	return paths
}

// RealPath answers the realpath filter.
func (e environment) RealPath(path string) (string, bool) {
	e.readsUntracked()
	if !e.staysWithin(path) {
		return "", false
	}
	resolved := e.Run.Workspace().Real(path)
	return resolved, e.Run.settledByRepo(resolved) && (e.Run.Workspace().Exists(resolved) || !e.mayHaveMadeFiles())
}
