package playbook

import (
	"path/filepath"

	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/parallel"
)

// Prefetch reads the roles that a play names outright, on every core, ahead of the resolver.
// Errors are kept with the files and surface if the resolver asks for them.
func (p *Project) Prefetch(play *Play) {
	parallel.Each(len(play.Roles), func(i int) { p.prefetchRole(play, play.Roles[i].Role.Str()) })
}

// PrefetchQuietly is Prefetch on one core, which leaves another to the resolver.
func (p *Project) PrefetchQuietly(plays []*Play) {
	for _, play := range plays {
		for _, entry := range play.Roles {
			p.prefetchRole(play, entry.Role.Str())
		}
	}
}

func (p *Project) prefetchRole(play *Play, name string) {
	dir, _ := p.FindRole(name, RoleSearch{PlaybookDir: play.Dir})
	if dir == "" {
		return
	}
	_, _ = p.Role(dir)
	for _, folder := range []string{"defaults", "vars", "tasks", "handlers"} {
		files, _ := p.RoleFiles(dir, folder, "")
		for _, file := range files {
			if folder == "tasks" || folder == "handlers" {
				tasks, _ := p.Tasks(file)
				p.prefetchTemplates(dir, tasks)
			} else if vars, err := p.Vars(file); err == nil {
				p.prefetchValues(vars)
			}
		}
	}
}

func (p *Project) prefetchValues(vars *value.Mapping) {
	for _, entry := range vars.Entries() {
		if entry.Value.Kind == value.String && jinja.Contains(entry.Value.Text) {
			prefetchNames(p.ValueTemplate(entry.Value.Text))
		}
	}
}

func (p *Project) prefetchTemplates(role string, tasks []*Task) {
	last := ""
	for _, task := range tasks {
		if task.Args != nil {
			p.prefetchValues(task.Args)
		}
		for _, condition := range task.When {
			if condition.Kind == value.String && !jinja.Contains(condition.Text) {
				prefetchNames(p.Expression(condition.Text))
			}
		}
		name := task.Arg("src")
		if task.Module != "template" || name == nil || name.Text == last || !filepath.IsLocal(name.Text) {
			continue
		}
		last = name.Text
		if path := p.Docs.Workspace.Join(role+"/templates", name.Text); p.Docs.Workspace.IsFile(path) && p.Docs.Workspace.Contains(path) {
			prefetchNames(p.TemplateFile(path))
		}
	}
}

func prefetchNames(template *Template) {
	if template.Err == nil {
		template.References()
		template.Lookups()
	}
}
