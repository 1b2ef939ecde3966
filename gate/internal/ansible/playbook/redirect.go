package playbook

import (
	"fmt"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Redirected returns the task with the module that its name leads to, by the routing of the collections that are installed.
// collections are tried for a short name. The same task and module always give the same *Task.
func (p *Project) Redirected(task *Task, started Started, collections []string) *Task {
	if task.ModuleTemplate != nil {
		return task
	}
	if strings.Contains(task.Module, ".") {
		collections = []string{""}
	}
	for _, collection := range collections {
		if module := p.follow(routed{collection, task.Module, started}); module != "" {
			return p.asModule(task, module)
		}
	}
	return task
}

// routed is a module's name, with the collection that is tried for it if it is short.
type routed struct {
	collection, module string
	started            Started
}

// follow goes from redirect to redirect, and gives "" if there is none. A cycle fails the run, so where it stops does not matter.
func (p *Project) follow(key routed) string {
	return p.redirects.Get(key, func() (last string) {
		module := strings.TrimPrefix(key.collection+"."+key.module, ".")
		for seen := map[string]bool{}; !seen[module] && IsCollectionName(module); {
			seen[module] = true
			if next := p.redirect(module, key.started); next != "" {
				module, last = next, next
			}
		}
		return last
	})
}

func (p *Project) redirect(module string, started Started) string {
	ws, words := p.Docs.Workspace, strings.SplitN(module, ".", 3)
	stem, _ := p.inCollection(words[0]+"."+words[1]+".runtime", "meta", started, func(stem string) bool { return ws.IsFile(stem + ".yml") })
	if stem == "" {
		return ""
	}
	routing, _ := p.routings.get(stem, func() (*value.Value, error) {
		// Only a file that does redirect a task decides the run, and belongs in its digest.
		file, data, err := ws.ReadPrivate(stem + ".yml")
		if err != nil {
			return nil, err
		}
		return value.Parse(file, data, value.ParseOptions{})
	})
	for _, kind := range []string{"action", "modules"} {
		if target := routing.Get("plugin_routing").Get(kind).Get(words[2]).Get("redirect"); target != nil {
			_ = ws.Note(stem + ".yml")
			return target.Str()
		}
	}
	return ""
}

func (p *Project) asModule(task *Task, module string) *Task {
	redirected, _ := p.redirected.get(fmt.Sprintf("%p %s", task, module), func() (*Task, error) {
		// Arguments that the other module would refuse are kept as far as they were read.
		action, _ := newAction(task.written, task.Keywords.Get("args"), module)
		return &Task{Node: task.Node, Action: action, Loop: task.Loop}, nil
	})
	return redirected
}
