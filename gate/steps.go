package gate

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/evidence"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/plan"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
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
	// Keywords has those that say how the work is done, such as become, delegate_to or environment.
	Keywords json.RawMessage `json:"keywords,omitempty"`
	// Content is the text that a template or copy writes.
	Content *string `json:"content,omitempty"`
	NoLog   bool    `json:"no_log,omitempty"`
	// Source is what its unknown parts are written as. It is there only where a change is Unknown.
	Source string `json:"source,omitempty"`
	// If has the conditions on the way to it that only a run can settle.
	If []string `json:"if,omitempty"`
}

func taskOf(step *plan.Step) Task {
	place := source.PlaceOf(step.Task.Pos)
	task := Task{
		Name: evidence.TaskName(step), Module: step.Task.Module, File: place.File, Line: place.Line,
		Play: evidence.PlayName(step.Play), Handler: step.Frame.InHandler,
	}
	if roles := step.Roles(); len(roles) > 0 {
		task.Role = roles[0]
	}
	if step.Module != nil {
		task.Module = outlinedText(step.Module.Value)
	}
	return task
}

// workOf shows a step. was, if set, is the step that it is set against, whose secrets it tells from its own.
func workOf(step, was *plan.Step) Work {
	if step.IsUnlogged() {
		return *unlogged(step)
	}
	args, keywords := value.NewMapping(len(step.Args)), step.WorkKeywords()
	for _, arg := range step.Args {
		name, shown := arg.Name, arg.Value
		if name == catalogue.FreeFormParameter {
			name = freeFormName(step.Plugin())
		}
		if secret.PasswordParameter(step.Task.Module, name) && shown.Kind != value.Bool && step.Plugin().Parameter(name).Choices == nil {
			shown = value.NewString(value.Hidden)
		}
		if name == "mode" && shown.Kind == value.Int && !shown.Marks.Secret() {
			shown = value.NewString(fmt.Sprintf("%#o", shown.Int))
		}
		args.Put(name, shown)
	}
	for _, table := range step.UnnamedArgs {
		args.Put("(further arguments)", table.Value)
	}
	if environment := keywords.Get("environment"); environment != nil {
		keywords.Put("environment", vars.MarkSecrets("environment", environment))
	}
	work := Work{Args: outlined(value.NewMap(args)), If: openConditions(step)}
	if keywords.Len() > 0 {
		work.Keywords = outlined(value.NewMap(keywords))
	}
	if content := step.Content(); content != nil {
		work.Content = new(outlinedText(content))
		if was != nil && was.Content() != nil {
			work.Content = new(withChangedSecrets(content, was.Content()))
		}
	}
	return work
}

// sourceOf has the templates of a step whose result only a run can tell. One that is encrypted or does not parse could hide a secret.
func sourceOf(step *plan.Step) string {
	var text strings.Builder
	for _, reading := range step.Readings() {
		written := reading.Written
		switch missing := reading.Value.Missing(); {
		case missing == nil && !reading.InDoubt() || missing != nil && missing.Kind == value.Invalid || written == nil || reading.Pos.File == nil || reading.Pos.File.Decrypted:
		case slices.ContainsFunc(reading.Value.Marks, func(mark value.Mark) bool { return mark.Origin.Kind == value.FromUnvetted }):
		case slices.Contains(step.Templates, reading):
			text.WriteString(secret.Redact(written.Text))
		case !secret.PasswordParameter(step.Task.Module, reading.Name):
			text.WriteString(outlinedText(vars.MarkSecrets(reading.Name, written)) + "\n")
		}
	}
	return text.String()
}

func unlogged(step *plan.Step) *Work {
	return &Work{Args: json.RawMessage("{}"), NoLog: true, If: openConditions(step)}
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
	// known finds a list that was given before by its first element's address, which spares reading it again.
	known map[*string]int
}

func (h *hostSets) index(names []string) int {
	if index, known := h.known[&names[0]]; known {
		return index
	}
	key := strings.Join(names, "\x00")
	if _, known := h.indexes[key]; !known {
		lazy.Put(&h.indexes, key, len(h.sets))
		h.sets = append(h.sets, names)
	}
	lazy.Put(&h.known, &names[0], h.indexes[key])
	return h.indexes[key]
}
