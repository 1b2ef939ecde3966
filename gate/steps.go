package gate

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
)

// Task names a task of the run.
type Task struct {
	// Name is the task's own, as it is written.
	Name   string `json:"task"`
	Module string `json:"module"`
	File   string `json:"file"`
	Line   int    `json:"line"`
	Play   string `json:"play"`
	Role   string `json:"role,omitempty"`
	// Handler says that it runs only when it is notified.
	Handler bool `json:"handler,omitempty"`
}

// Work is what a task is given. What only a run can tell stands between angle brackets, and so does each secret.
type Work struct {
	// Args has cmd for a free-form command line. It is empty under no_log.
	Args json.RawMessage `json:"args"`
	// Keywords has those that hold a template, such as delegate_to or environment.
	Keywords json.RawMessage `json:"keywords,omitempty"`
	// Content is the text that a template or copy writes.
	Content *string `json:"content,omitempty"`
	NoLog   bool    `json:"no_log,omitempty"`
}

func taskOf(step *plan.Step) Task {
	place := source.PlaceOf(step.Task.Pos)
	task := Task{
		Name: secret.Redact(step.Task.Name), Module: step.Task.Module, File: place.File, Line: place.Line,
		Play: playName(step.Play), Handler: step.Frame.InHandler,
	}
	if roles := step.Roles(); len(roles) > 0 {
		task.Role = roles[0]
	}
	switch {
	case step.Task.Pos.File.Decrypted:
		task.Name = value.Hidden
	case step.Unread:
		task.Name = "(tasks that cannot be read)"
	case step.Module != nil:
		task.Module = outlinedText(step.Module.Value)
	}
	return task
}

func playName(play *playbook.Play) string {
	if play.Pos.File != nil && play.Pos.File.Decrypted {
		return value.Hidden
	}
	return secret.Redact(cmp.Or(play.Name, play.Hosts.Str()))
}

func workOf(step *plan.Step) Work {
	if step.IsUnlogged() {
		return Work{Args: json.RawMessage("{}"), NoLog: true}
	}
	args, keywords := value.NewMapping(len(step.Args)), value.NewMapping(0)
	for _, arg := range step.Args {
		name, shown := arg.Name, arg.Value
		if name == catalogue.FreeFormParameter {
			name = freeFormName(step.Plugin())
		}
		if secret.PasswordParameter(step.Task.Module, name) && shown.Kind != value.Bool && step.Plugin().Parameter(name).Choices == nil {
			shown = value.NewString(value.Hidden)
		}
		args.Put(name, shown)
	}
	for _, table := range step.UnnamedArgs {
		args.Put("(further arguments)", table.Value)
	}
	for _, keyword := range slices.Backward(step.Keywords) {
		keywords.Put(keyword.Name, value.Merge(keywords.Get(keyword.Name), keyword.Value))
	}
	work := Work{Args: outlined(value.NewMap(args))}
	if keywords.Len() > 0 {
		work.Keywords = outlined(value.NewMap(keywords))
	}
	if content := step.Content(); content != nil {
		work.Content = new(outlinedText(content))
	}
	return work
}

func freeFormName(module *catalogue.Plugin) string {
	switch {
	case module.Name == "meta":
		return "action"
	case module.Is(catalogue.NamesFile):
		return "file"
	}
	return "cmd"
}

// hostSets numbers sets of hosts, so that a report names each once.
type hostSets struct {
	sets    [][]string
	indexes map[string]int
}

func (h *hostSets) index(names []string) int {
	key := strings.Join(names, "\x00")
	if _, known := h.indexes[key]; !known {
		lazy.Put(&h.indexes, key, len(h.sets))
		h.sets = append(h.sets, names)
	}
	return h.indexes[key]
}
