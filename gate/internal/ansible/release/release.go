// Package release says which version of ansible-core a run is read for.
package release

import (
	"fmt"
	"strconv"
	"sync/atomic"

	"github.com/vargate/vargate/gate/internal/lazy"
)

// The minor versions of ansible-core 2 that the gate knows.
const (
	oldest = 16
	newest = 20
	// NewTemplating is the first one in which a template keeps the type of its result.
	NewTemplating = 19
)

// Release is one version. A nil Release is the newest.
type Release struct {
	minor int
	// assumed says that nobody named it, so the run may be that of any other.
	assumed  bool
	mattered atomic.Bool
	// WhenItMatters, if set, is called at the first question.
	WhenItMatters func()
}

var versionText = lazy.Regexp(`^2\.(\d\d)(\.\d+)?$`)

// Parse reads a version of ansible-core, such as 2.16 or 2.16.3.
func Parse(text string) (*Release, error) {
	if found := versionText().FindStringSubmatch(text); found != nil {
		if minor, _ := strconv.Atoi(found[1]); minor >= oldest && minor <= newest {
			return &Release{minor: minor}, nil
		}
	}
	return nil, fmt.Errorf("the version must be one of ansible-core from 2.%d to 2.%d, as ansible --version prints it", oldest, newest)
}

// Both returns a release of each family of templating, for a verdict that must hold whichever one runs.
func Both() (newer, older *Release) {
	return &Release{minor: newest, assumed: true}, &Release{minor: oldest, assumed: true}
}

// Before reports whether the release is older than 2.minor. Ask only where the answer changes a result:
// a run that never asks is not worked out again for the other family.
func (r *Release) Before(minor int) bool {
	if r == nil {
		return newest < minor
	}
	if !r.mattered.Load() && !r.mattered.Swap(true) && r.WhenItMatters != nil {
		r.WhenItMatters()
	}
	return r.minor < minor
}

// Refuses reports whether to stop at something that only releases before 2.minor take. One that is only assumed goes on as those do.
func (r *Release) Refuses(minor int) bool { return r == nil || !r.assumed && r.minor >= minor }

// Assumed reports whether nobody named the release.
func (r *Release) Assumed() bool { return r != nil && r.assumed }

// Mattered reports whether some result so far has hung on the release.
func (r *Release) Mattered() bool { return r != nil && r.mattered.Load() }

// Family names the releases that template as this one does.
func (r *Release) Family() string {
	if r != nil && r.minor < NewTemplating {
		return fmt.Sprintf("Ansible before 2.%d", NewTemplating)
	}
	return fmt.Sprintf("Ansible 2.%d and later", NewTemplating)
}
