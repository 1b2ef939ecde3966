package evidence

import (
	"path"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/evidence/shell"
	"github.com/vargate/vargate/gate/internal/plan"
)

// writtenCommands has those of a run as they are written, since most of them are not worked out.
type writtenCommands []string

func writtenCommandsOf(p *plan.Plan) (all writtenCommands) {
	seen := map[*playbook.Task]bool{}
	for _, step := range p.Steps {
		if script := step.Task.Arg(catalogue.FreeFormParameter, "cmd"); script != nil && !seen[step.Task] && step.Plugin().Is(catalogue.FreeForm) {
			seen[step.Task], all = true, append(all, withoutJinja(script.Text))
		}
	}
	return all
}

// naming has those that spell out the last name of a file.
func (all writtenCommands) naming(file string) (scripts []string) {
	name := path.Base(file)
	for _, script := range all {
		if file != "" && name != shell.Unknown && strings.Contains(script, name) {
			scripts = append(scripts, script)
		}
	}
	return scripts
}

// run reports whether one starts a file, or has a shell read it.
func (all writtenCommands) run(file string) bool {
	return slices.ContainsFunc(all.naming(file), func(script string) bool {
		return slices.ContainsFunc(shell.Commands(script), func(words []string) bool { return isStartedAs(words[0], file) })
	})
}
