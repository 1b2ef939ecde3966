package references

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
)

func (g *Graph) ofKeywords(keywords *value.Mapping) *node {
	return holder(&g.keywords, keywords, func(n *node) {
		n.keywords = keywords
		for _, entry := range keywords.Entries() {
			switch name := entry.Key.Text; {
			case name == "vars" || name == "vars_prompt":
			case catalogue.Keyword(name) == catalogue.Expression:
				g.linkExpressions(n, entry.Value)
			default:
				g.linkValue(n, entry.Value)
			}
		}
		g.linkExpressions(n, keywords.Get("loop_control").Get("break_when"))
	})
}

func (g *Graph) ofTask(task *playbook.Task) *node {
	return holder(&g.tasks, task, func(n *node) {
		n.keywords = task.Keywords
		n.read(g.ofKeywords(task.Keywords))
		for _, entry := range task.Args.Entries() {
			g.linkValue(n, entry.Key)
			n.raise(Dependence{Secret: hasSecretName(entry)})
			if task.Plugin().Parameter(entry.Key.Text).Meaning == catalogue.Expression {
				g.linkExpressions(n, entry.Value)
			} else {
				g.linkValue(n, entry.Value)
			}
		}
		for _, written := range []*value.Value{task.ModuleTemplate, task.ArgsTemplate} {
			if written != nil {
				g.linkValue(n, written)
			}
		}
		if task.Loop != nil {
			g.linkValue(n, task.Loop.Terms)
			g.linkLoop(n, task.Loop)
		}
	})
}

func (g *Graph) linkLoop(n *node, loop *playbook.Loop) {
	if loop.Lookup == "" || loop.Lookup == "items" {
		return
	}
	n.raise(Dependence{Lookup: true, Runs: catalogue.Lookup(loop.Lookup).Is(catalogue.RunsTerms)})
	if g.linkLookup(n, jinja.LookupUse{Plugin: loop.Lookup, Fixed: true}, loop.Terms.Pos) {
		g.linkWords(n, loop.Terms.Str(), loop.Terms.Pos)
	}
}

// OfKeywords is the dependence of the keywords of a play, role entry, block or task.
func (g *Graph) OfKeywords(keywords *value.Mapping) Dependence {
	return g.ofKeywords(keywords).Dependence
}

// OfTask is the dependence of a task's own keywords, arguments and loop, and of the templates that were linked to it.
func (g *Graph) OfTask(task *playbook.Task) Dependence { return g.ofTask(task).Dependence }

// LinkName counts the references in the name of a playbook or a role as those of the entry that has the keywords.
func (g *Graph) LinkName(keywords *value.Mapping, name *value.Value) {
	if key := (definition{written: name}); !g.seen[key] {
		g.seen[key] = true
		g.linkValue(g.ofKeywords(keywords), name)
	}
}

// LinkTemplate counts a template file's references as the task's own, and returns the file's dependence.
// dirs are where else its includes may be.
func (g *Graph) LinkTemplate(task *playbook.Task, path string, dirs []string) Dependence {
	template := g.ofTemplate(path, dirs)
	if n := g.ofTask(task); !slices.Contains(n.reads, template) {
		n.read(template)
	}
	return template.Dependence
}

// LinkArgumentSpecs counts what a role declares as its arguments as read: Ansible validates them.
func (g *Graph) LinkArgumentSpecs(dir string) {
	holder(&g.files, file{dir, "argument_specs"}, func(n *node) {
		files, _ := g.project.RoleFiles(dir, "meta", "argument_specs")
		for _, path := range files {
			content, _ := g.project.Document(path)
			for _, spec := range content.Get("argument_specs").Entries() {
				for _, option := range spec.Value.Get("options").Entries() {
					g.refer(n, &jinja.Reference{Name: option.Key.Text, Use: jinja.UseTested}, option.Key.Pos)
				}
			}
		}
	})
}
