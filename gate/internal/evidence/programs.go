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

// programs has the word by which a task starts a file or has a shell read it, under the file's last name.
type programs map[string][]string

// programsOf goes by the commands as they are written, since most of them are not worked out.
func programsOf(p *plan.Plan) programs {
	all, seen := programs{}, map[*playbook.Task]bool{}
	for _, step := range p.Steps {
		script := step.Task.Arg(catalogue.FreeFormParameter, "cmd")
		if script == nil || seen[step.Task] || !step.Plugin().Is(catalogue.FreeForm) {
			continue
		}
		seen[step.Task] = true
		for _, words := range shell.Commands(withoutJinja(script.Text)) {
			if name := path.Base(words[0]); name != shell.Unknown {
				all[name] = append(all[name], words[0])
			}
		}
	}
	return all
}

func (all programs) has(file string) bool {
	return slices.ContainsFunc(all[path.Base(file)], func(word string) bool {
		if path.IsAbs(word) && !strings.Contains(word+file, shell.Unknown) {
			return word == file
		}
		// The command hostname is not the file /etc/hostname.
		return strings.ContainsAny(word, "/.") || strings.HasSuffix(path.Dir(file), "bin")
	})
}
