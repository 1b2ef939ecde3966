package playbook

import (
	"strings"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Task is a task, a handler or a block.
type Task struct {
	Node
	Action
	Loop *Loop

	IsBlock               bool
	Block, Rescue, Always []*Task
}

// Loop is a task's loop or with_ keyword.
type Loop struct {
	// Lookup is the name after "with_", and empty for loop.
	Lookup string
	Terms  *value.Value
}

// Tasks returns the tasks of the file at path.
func (p *Project) Tasks(path string) ([]*Task, error) {
	return p.taskFiles.get(path, func() ([]*Task, error) {
		content, err := p.Document(path)
		if err != nil {
			return nil, err
		}
		return newTasks(content, false)
	})
}

type taskList struct {
	key  string
	into *[]*Task
}

func newTaskLists(written *value.Value, inBlock bool, lists []taskList) error {
	for _, list := range lists {
		var err error
		if *list.into, err = newTasks(written.Get(list.key), inBlock); err != nil {
			return err
		}
	}
	return nil
}

func newTasks(written *value.Value, inBlock bool) ([]*Task, error) {
	if written == nil || !written.Truthy() {
		return nil, nil
	}
	if written.Kind != value.List {
		return nil, source.Errorf(written.Pos, "tasks must be a list")
	}
	tasks := make([]*Task, 0, len(written.Items))
	for _, item := range written.Items {
		if item.Kind == value.Null && !inBlock {
			// Ansible passes over a stray dash, except in a block.
			continue
		}
		task, err := newTask(item)
		if err != nil {
			return nil, err
		}
		tasks = append(tasks, task)
	}
	return tasks, nil
}

func newTask(written *value.Value) (*Task, error) {
	if written.Kind != value.Map {
		return nil, source.Errorf(written.Pos, "a task must be a mapping")
	}
	task := &Task{}
	keywords := value.NewMapping(written.Map.Len())
	var actions []value.Entry
	for _, entry := range written.Entries() {
		switch key := entry.Key.Str(); {
		case key == "block" || key == "rescue" || key == "always":
			task.IsBlock = true
		case key == "loop" && entry.Value.Kind != value.Null:
			task.Loop = &Loop{Terms: entry.Value}
		case strings.HasPrefix(key, "with_"):
			task.Loop = &Loop{Lookup: catalogue.ShortName(key[len("with_"):]), Terms: entry.Value}
		case isTaskKeyword(key):
			keywords.Set(entry.Key, entry.Value)
		default:
			actions = append(actions, entry)
		}
	}
	var err error
	if task.Node, err = NewNode(written, keywords); err != nil {
		return nil, err
	}
	switch {
	case task.IsBlock && len(actions) == 0:
		return task, newTaskLists(written, true, []taskList{{"block", &task.Block}, {"rescue", &task.Rescue}, {"always", &task.Always}})
	case task.IsBlock:
		return nil, source.Errorf(actions[0].Key.Pos, "%s is not a keyword of a block", actions[0].Key.Str())
	case len(actions) == 0:
		return nil, source.Errorf(written.Pos, "the task names no module")
	case len(actions) > 1:
		return nil, source.Errorf(actions[1].Key.Pos, "the task has both %s and %s, and only one can be its module", actions[0].Key.Str(), actions[1].Key.Str())
	}
	task.Action, err = newAction(actions[0], keywords.Get("args"), "")
	if actions[0].Key.Text == "local_action" {
		keywords.Put("delegate_to", value.NewString("localhost").At(task.ModulePos))
	}
	return task, err
}
