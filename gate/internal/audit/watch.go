package audit

import "github.com/vargate/vargate/gate/internal/resolve"

// watchAll walks each run again, now that it is known which variables are worth watching.
func (a *auditor) watchAll() {
	shadows := a.newShadows()
	for _, r := range a.runs {
		reads, injection := shadows.watch(r), a.newInjection(r)
		if len(reads.names) == 0 && injection.done() {
			continue
		}
		walk := r.Run.Walk
		walk.Hooks = resolve.Hooks{
			PlayStart: reads.playStart, Matters: injection.matters, Passed: reads.task,
			Task: func(s *resolve.Scope) {
				reads.task(s)
				injection.task(s)
			},
		}
		if _, err := r.Run.Run(walk); err != nil {
			a.reject(r.playbook.file, err)
		}
		reads.finish()
	}
	a.found.Shadowed = shadows.conclude()
}
