package audit

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/vargate/vargate/gate/internal/facts"
	"github.com/vargate/vargate/gate/internal/source"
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
	ignored := map[string]bool{}
	for name := range strings.SplitSeq(a.checkIgnore(names.String()), "\x00") {
		ignored[name] = true
	}
	a.found.Secrets = slices.DeleteFunc(a.found.Secrets, func(found facts.CommittedSecret) bool { return ignored["./"+found.File] })
}

func (a *auditor) checkIgnore(names string) string {
	// A relative folder of PATH would lead into the repo.
	dirs := filepath.SplitList(a.ws.Env["PATH"])
	i := slices.IndexFunc(dirs, func(dir string) bool { return filepath.IsAbs(dir) && source.IsFile(dir+"/git") })
	if i < 0 {
		return ""
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	git := exec.CommandContext(ctx, dirs[i]+"/git", "-c", "core.fsmonitor=false", "check-ignore", "-z", "--stdin")
	git.Dir, git.Stdin = a.ws.Root, strings.NewReader(names)
	git.Env = []string{"HOME=" + a.ws.Env["HOME"], "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "GIT_OPTIONAL_LOCKS=0"}
	// It fails when nothing is ignored.
	ignored, _ := git.Output()
	return string(ignored)
}
