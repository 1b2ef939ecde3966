package project

import "github.com/vargate/vargate/gate/internal/parallel"

// Prefetch reads the roles that a playbook names outright, on every core, ahead of the resolver.
// Errors are kept with the files and surface if the resolver asks for them.
func (p *Project) Prefetch(plays []*Play) {
	type job struct{ name, dir string }
	var jobs []job
	for _, play := range plays {
		for _, entry := range play.Roles {
			jobs = append(jobs, job{entry.Role.Str(), play.Dir})
		}
	}
	parallel.Each(len(jobs), func(i int) {
		if dir, _ := p.FindRole(jobs[i].name, RoleSearch{PlaybookDir: jobs[i].dir}); dir != "" {
			p.prefetchRole(dir)
		}
	})
}

func (p *Project) prefetchRole(dir string) {
	_, _ = p.Role(dir)
	for _, folder := range []string{"defaults", "vars", "tasks", "handlers"} {
		files, _ := p.RoleFiles(dir, folder, "")
		for _, file := range files {
			if folder == "tasks" || folder == "handlers" {
				_, _ = p.Tasks(file)
			} else {
				_, _ = p.Document(file)
			}
		}
	}
}
