package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
)

// fileUsers finds the commands and scripts of a run that name a file. It goes by how they are written, since most are not worked out.
type fileUsers struct {
	scripts func() []string
	byName  lazy.Table[string, []string]
	isRun   lazy.Table[string, bool]
}

func writtenCommands(p *plan.Plan) (all []string) {
	seen := map[*playbook.Task]bool{}
	for _, step := range p.Steps {
		if seen[step.Task] {
			continue
		}
		seen[step.Task] = true
		for _, arg := range step.Task.Args.Entries() {
			if arg.Value.Text != "" && step.Plugin().Parameter(arg.Key.Text).Meaning.Runs() {
				all = append(all, withoutJinja(arg.Value.Text))
			}
		}
	}
	return all
}

// naming has those that spell out the last name of a file.
func (all *fileUsers) naming(file string) []string {
	if !shell.HasName(file) {
		return nil
	}
	name := path.Base(file)
	return all.byName.Get(name, func() (scripts []string) {
		for _, script := range all.scripts() {
			if strings.Contains(script, name) {
				script, _ = shell.WithConstants(script+"\n", "", "")
				scripts = append(scripts, script)
			}
		}
		return scripts
	})
}

// run reports whether one starts a file, or has a shell read it.
func (all *fileUsers) run(file string) bool {
	return all.isRun.Get(file, func() bool {
		return slices.ContainsFunc(all.naming(file), func(script string) bool {
			return slices.ContainsFunc(shell.Commands(script), func(words []string) bool { return isStartedAs(words[0], file) })
		})
	})
}
