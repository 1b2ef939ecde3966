package audit

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/facts"
)

// dropIgnoredSecrets leaves out the files that git ignores and does not track, which are not committed.
func (a *auditor) dropIgnoredSecrets() {
	var names []string
	for _, found := range a.found.Secrets {
		names = append(names, found.File)
	}
	ignored := a.ws.Ignored(names)
	a.found.Secrets = slices.DeleteFunc(a.found.Secrets, func(found facts.CommittedSecret) bool { return ignored[found.File] })
}
