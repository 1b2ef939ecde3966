// Package discover finds a repo's playbooks, inventories and pipelines, and pairs them into the runs that cover it.
package discover

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/vargate/vargate/gate/internal/ansible/document"
	"github.com/vargate/vargate/gate/internal/ansible/release"
	"github.com/vargate/vargate/gate/internal/discover/pipeline"
	"github.com/vargate/vargate/gate/internal/proposal"
	"github.com/vargate/vargate/gate/internal/repo"
	"github.com/vargate/vargate/gate/internal/source"
)

// Request is a repo to look through.
type Request struct {
	Docs *document.Loader
	// Command may name playbooks and inventories. What it does not name is searched for.
	Command  *proposal.Command
	Snapshot string
	// Release is that of Ansible, or nil for the newest.
	Release *release.Release
}

// Repo is what was found.
type Repo struct {
	Request
	Workspace *repo.Workspace
	// Own has the files that the owner wrote, as against those that are installed beside them.
	Own         map[string]bool
	Invocations []pipeline.Invocation
	Playbooks   []*Playbook
	Fleets      []*Fleet
	// Runs are those that Cover got through.
	Runs       []*Run
	Faults     []Fault
	Duplicates []Duplicate
	// Fatal leaves nothing to judge.
	Fatal error

	// everything has the files of the whole repo, and files those under the working folder.
	everything, files []string
	realDirs          map[string]string
	homes             map[string]*Home
	duplicatesLock    sync.Mutex
}

// Fault is a file that does not load.
type Fault struct {
	source.Place
	Detail string
	// Rejected says that Ansible would stop there too.
	Rejected bool
}

// Duplicate is a key that one mapping has twice, at the place of its later mention.
type Duplicate struct {
	source.Place
	Name  string
	First source.Place
}

// ErrNothingFound says that the folder has no Ansible in it.
var ErrNothingFound = errors.New("found no playbook, inventory or variables file here; name them after --, or change folder with -C")

// Find looks through the repo. What Ansible would reject is a Fault, unless it leaves nothing to judge.
func Find(request Request) (*Repo, error) {
	ws := request.Docs.Workspace
	a := &Repo{Request: request, Workspace: ws, Own: map[string]bool{}, realDirs: map[string]string{}, homes: map[string]*Home{}}
	if a.everything, a.Fatal = ws.OwnFiles(); a.Fatal != nil {
		return nil, a.Fatal
	}
	for _, path := range a.everything {
		if a.Own[path] = true; repo.Within(ws.Dir, path) {
			a.files = append(a.files, path)
		}
	}
	for _, step := range []func(){a.findInvocations, a.findPlaybooks, a.findFleets} {
		if step(); a.Fatal != nil {
			return nil, a.Fatal
		}
	}
	if len(a.Playbooks)+len(a.Fleets)+len(a.Invocations)+len(a.Faults)+len(a.variableFiles()) == 0 {
		return nil, ErrNothingFound
	}
	return a, nil
}

// Reject records a fault that Ansible would stop at. at is its place, if the error has none.
func (a *Repo) Reject(at *source.File, err error) { a.fault(at, err, true) }

func (a *Repo) fault(at *source.File, err error, rejected bool) {
	if source.IsLimit(err) {
		a.Fatal = cmp.Or(a.Fatal, err)
		return
	}
	fault := Fault{Place: a.Place(source.Pos{File: at}), Detail: err.Error(), Rejected: rejected}
	if placed, ok := errors.AsType[*source.Error](err); ok && placed.Pos.FileName() != "" {
		fault.Place, fault.Detail = a.Place(placed.Pos), placed.Message
	}
	if !slices.ContainsFunc(a.Faults, func(known Fault) bool { return known.Place == fault.Place }) {
		a.Faults = append(a.Faults, fault)
	}
}
