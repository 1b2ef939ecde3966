package audit

import (
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/git"
)

// dropIgnoredSecrets leaves out the files that git ignores and does not track, which are not committed.
// Where git cannot say, every file counts.
func (a *auditor) dropIgnoredSecrets() {
	if len(a.found.Secrets) == 0 || !a.ws.InGit {
		return
	}
	var names strings.Builder
	for _, found := range a.found.Secrets {
		names.WriteString("./" + found.File + "\x00")
	}
	// It fails when nothing is ignored.
	listed, _, _ := git.Run(a.ws, names.String(), "check-ignore", "-z", "--stdin")
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(string(listed), "\x00") {
		ignored[name] = true
	}
	a.found.Secrets = slices.DeleteFunc(a.found.Secrets, func(found facts.CommittedSecret) bool { return ignored["./"+found.File] })
}
