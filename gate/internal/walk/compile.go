package walk

import (
	"errors"
	"fmt"

	"github.com/vargate/vargate/gate/internal/ansible/catalogue"
	"github.com/vargate/vargate/gate/internal/ansible/jinja"
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
	"github.com/vargate/vargate/gate/internal/source"
	"github.com/vargate/vargate/gate/internal/vars"
)

// node is a task with its frame, or a group of nodes: a block, an imported file or a role.
type node struct {
	// task is nil for a group.
	task  *playbook.Task
	frame *vars.Frame
	// guards chose the file or role that the group comes from.
	guards []*vars.Guard
	role   *roleRun
	// before holds a role's dependencies.
	before, body, rescue, always []*node
	// unread, if set, is the gap that the task stands in for.
	unread func()
}

// compiler expands what Ansible expands before it runs: blocks, imports and roles. Its scope has no host.
type compiler struct {
	cursor
	// imported collects the roles that become public, in Ansible's order.
	imported *[]*vars.Role
	// outerGuards counts those that it started under.
	outerGuards int
	// recurses is set once a file or role is opened within itself, as often as a run says.
	recurses *bool
	// unsure says that a file which does not load is a gap, since the run may never ask for it.
	unsure bool
	// counted says that what it compiles counts against the limit on a run.
	counted bool
}

func (c *compiler) spend(pos source.Pos) bool {
	return c.Run.Err == nil && (!c.counted || c.walker.spend(pos))
}

func (s cursor) compiler() *compiler {
	return &compiler{cursor: s.over(nil), imported: new([]*vars.Role), recurses: new(bool), unsure: !s.Sure() || s.Run.Lenient, counted: s.IsCounted(), outerGuards: len(s.Guards)}
}

func (c *compiler) under(guards []*vars.Guard) *compiler {
	inner := *c
	inner.cursor, inner.unsure = c.guarded(guards...), c.unsure || !vars.AllSure(guards)
	return &inner
}

func (c *compiler) tasks(tasks []*playbook.Task, f *vars.Frame) []*node {
	nodes := make([]*node, 0, len(tasks))
	inherited := c.play.collections(vars.Site{Frame: f}, true)
	for _, task := range tasks {
		if !c.spend(task.Pos) {
			return nil
		}
		if collections := inherited; !task.IsBlock {
			if task.Keywords.Get("collections") != nil {
				collections = c.play.collections(vars.Site{Frame: f, Task: task}, true)
			}
			task = c.Run.Project.Redirected(task, c.startedIn, collections)
		}
		switch {
		case task.IsBlock:
			inner := c.at(f, task).enclose(f, task, &task.Node, task.Vars)
			nodes = append(nodes, &node{
				frame: inner, body: c.tasks(task.Block, inner), rescue: c.tasks(task.Rescue, inner), always: c.tasks(task.Always, inner),
			})
		case task.Module == "import_tasks" || task.Module == "include" && isStaticInclude(task):
			nodes = append(nodes, c.importTasks(c.at(f, task))...)
		case task.Module == "import_role":
			nodes = append(nodes, c.importRole(c.at(f, task))...)
		default:
			nodes, c.plan.TaskNames = append(nodes, &node{task: task, frame: f}), append(c.plan.TaskNames, task.Name)
			c.noteTags(task.Tags)
		}
	}
	return nodes
}

// isStaticInclude is the rule of the include keyword that old releases had.
func isStaticInclude(task *playbook.Task) bool {
	name := task.Arg(catalogue.FreeFormParameter, "file")
	return task.Loop == nil && name != nil && !jinja.IsTemplate(name)
}

func (c *compiler) importTasks(s cursor) []*node {
	f := s.enclose(s.Frame, s.Task, &s.Task.Node, s.Task.Vars)
	f.AddBlockVars(s.Run, legacyParams(s.Task))
	c.Run.References.OfTask(s.Task)
	name := s.fileArg()
	if name == nil {
		return nil
	}
	files, guards := s.chooseTaskFiles(name)
	if len(files) == 0 && name.Value.Known() && !c.unsure && !s.Run.Project.Escapes(name.Value, s.TaskDirs()) {
		c.Run.Fail(vars.NotFound(name))
	}
	var nodes []*node
	for _, file := range files {
		nodes = append(nodes, &node{frame: f, guards: vars.Apart(guards), body: c.under(guards).taskFile(file, f)})
	}
	return nodes
}

// legacyParams are the name=value words after the file name of an old include.
func legacyParams(task *playbook.Task) *value.Mapping {
	if task.Module != "include" || task.Args.Len() < 2 {
		return nil
	}
	return task.Args
}

// open returns the frame inside a file or role, or nil where a recursion that only a run can end has been seen through.
func (c *compiler) open(outer *vars.Frame, path string) *vars.Frame {
	opened, settled := outer.Opened(path), c.lateWritesAt[path] == c.Run.LateWrites()
	if opened >= source.UnsureRecursion.Max && !vars.AllSure(c.Guards) && (settled || opened >= source.UnknownLoopTurns.Max) {
		c.Run.Gap(outer.Pos(), value.InInclude, value.PastCap(source.UnsureRecursion), !settled)
		return nil
	}
	*c.recurses = *c.recurses || opened > 0 && !vars.AllSure(c.Guards)
	lazy.Put(&c.lateWritesAt, path, c.Run.LateWrites())
	if !c.spend(outer.Pos()) {
		return nil
	}
	f := outer.Inner(nil)
	f.File = path
	if f.Depth++; f.Depth > source.IncludeDepth.Max {
		c.Run.Fail(source.IncludeDepth.Exceeded(outer.Pos()))
		return nil
	}
	return f
}

func (c *compiler) taskFile(path string, outer *vars.Frame) []*node {
	f := c.open(outer, path)
	if f == nil {
		return nil
	}
	tasks, err := c.Run.Project.Tasks(path)
	file := c.Run.Workspace().File(path)
	switch {
	case errors.Is(err, secret.ErrNoKey):
		c.Run.Gap(source.Pos{File: file}, value.InVault, vars.NoVaultKey(file), true)
	case err != nil && c.unsure && !source.IsLimit(err):
		c.Run.Gap(source.Pos{File: file}, value.InInclude, doesNotLoad(err), false)
	default:
		c.Run.Fail(err)
	}
	return c.tasks(tasks, f)
}

// unread returns a node that stands for tasks which cannot be read. They count as hidden once a host reaches it.
func (c *compiler) unread(outer *vars.Frame, reason value.Reason) *node {
	c.Run.Gap(outer.Task.Pos, value.InRole, reason, false)
	c.play.Blind(value.CommandLineOption, reason)
	return &node{task: outer.Task, frame: outer.Inner(nil), unread: func() { c.Run.Gap(outer.Task.Pos, value.InRole, reason, true) }}
}

func doesNotLoad(err error) value.Reason {
	return value.Unparsable.Because(fmt.Sprintf("a file that the run may include does not load (%v)", err))
}
