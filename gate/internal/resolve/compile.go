package resolve

import (
	"errors"
	"fmt"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/secret"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// step is a task with its frame, or a group of steps: a block, an imported file or a role.
type step struct {
	// task is nil for a group.
	task  *playbook.Task
	frame *frame
	// guards chose the file or role that the group comes from.
	guards []*Guard
	role   *roleUse
	// before holds a role's dependencies.
	before, body, rescue, always []*step
	// unread, if set, is the gap that the task stands in for.
	unread func()
}

// compiler expands what Ansible expands before it runs: blocks, imports and roles. Its scope has no host.
type compiler struct {
	*Scope
	// imported collects the roles that become public, in Ansible's order.
	imported *[]*roleUse
	// unsure says that a file which does not load is a gap, since the run may never ask for it.
	unsure bool
	// counted says that what it compiles counts against the limit on a run.
	counted bool
}

func (c *compiler) spend(pos source.Pos) bool {
	return c.Run.err == nil && (!c.counted || c.Run.spend(pos))
}

func (s *Scope) compiler() *compiler {
	return &compiler{Scope: s.hostless(), imported: new([]*roleUse), unsure: !s.Sure() || s.Run.Lenient, counted: s.isCounted()}
}

func (c *compiler) under(guards []*Guard) *compiler {
	return &compiler{Scope: c.guarded(guards...), imported: c.imported, unsure: c.unsure || !allSure(guards), counted: c.counted}
}

func (c *compiler) tasks(tasks []*playbook.Task, f *frame) []*step {
	var steps []*step
	for _, task := range tasks {
		if !c.spend(task.Pos) {
			return nil
		}
		switch s := c.at(f, task); {
		case task.IsBlock:
			inner := s.enclose(f, task, &task.Node, task.Vars)
			steps = append(steps, &step{
				frame: inner, body: c.tasks(task.Block, inner), rescue: c.tasks(task.Rescue, inner), always: c.tasks(task.Always, inner),
			})
		case task.Module == "import_tasks" || task.Module == "include" && isStaticInclude(task):
			steps = append(steps, c.importTasks(s)...)
		case task.Module == "import_role":
			steps = append(steps, c.importRole(s)...)
		default:
			steps, c.Run.taskNames = append(steps, &step{task: task, frame: f}), append(c.Run.taskNames, task.Name)
		}
	}
	return steps
}

// isStaticInclude is the rule of the include keyword that old releases had.
func isStaticInclude(task *playbook.Task) bool {
	name := task.Arg(playbook.FreeForm, "file")
	return task.Loop == nil && name != nil && !isTemplate(name)
}

func (c *compiler) importTasks(s *Scope) []*step {
	f := s.enclose(s.frame, s.Task, &s.Task.Node, s.Task.Vars)
	f.blockVars = above(f.blockVars, s.Run.layer(legacyParams(s.Task), value.BlockVars, ""))
	c.Run.graph.ofTask(s.Task)
	name := s.fileArg()
	if name == nil {
		return nil
	}
	files, guards := s.chooseFiles(name, s.taskDirs(), true)
	if len(files) == 0 && name.Value.Known() && !c.unsure && !s.Escapes(name.Value, s.taskDirs()) {
		c.Run.fail(notFound(name))
	}
	var steps []*step
	for _, file := range files {
		steps = append(steps, &step{frame: f, guards: apart(guards), body: c.under(guards).taskFile(file, f)})
	}
	return steps
}

// legacyParams are the name=value words after the file name of an old include.
func legacyParams(task *playbook.Task) *value.Mapping {
	if task.Module != "include" || task.Args.Len() < 2 {
		return nil
	}
	return task.Args
}

func (c *compiler) importRole(s *Scope) []*step {
	f := s.enclose(s.frame, s.Task, &s.Task.Node, s.Task.Vars)
	if caller := s.frame.role; caller != nil {
		f.includeParams = above(f.includeParams, c.paramsAgain(caller)...)
	}
	steps, uses := c.roles(s.roleCall(), f)
	if s.argFlag("public", !c.Run.settings().PrivateRoleVars) {
		*c.imported = append(*c.imported, uses...)
	}
	return steps
}

// paramsAgain lifts a calling role's params to the rung of include params.
func (c *compiler) paramsAgain(caller *roleUse) []*layer {
	var layers []*layer
	for _, params := range caller.params {
		layers = append(layers, c.Run.layer(params.vars, value.IncludeParams, params.like.Owner))
	}
	return layers
}

// roleCall reads the arguments of import_role or include_role.
func (s *Scope) roleCall() roleCall {
	call := roleCall{name: s.Arg("name", "role", playbook.FreeForm), from: map[string]*Reading{}, duplicates: Yes}
	if call.name == nil {
		s.Run.fail(source.Errorf(s.Task.Pos, "%s names no role", s.Task.Module))
		call.name = s.Evaluate("name", value.NewString(""))
	}
	call.identity = value.NewMap(s.Task.Vars).Repr()
	for _, folder := range []string{"tasks", "vars", "defaults", "handlers"} {
		if from := s.Arg(folder + "_from"); from != nil {
			call.from[folder] = from
			call.identity += folder + outlineGlob(from.Value)
		}
	}
	if !s.argFlag("allow_duplicates", true) {
		call.duplicates = No
	}
	return call
}

// open returns the frame inside a file or role, or nil where a recursion that only a run can end has been seen through.
func (c *compiler) open(outer *frame, path string) *frame {
	if outer.opened(path) >= 2 && !allSure(c.guards) || !c.spend(outer.pos()) {
		return nil
	}
	f := outer.inner(nil)
	f.file = path
	if f.depth++; f.depth > source.IncludeDepth.Max {
		c.Run.fail(source.IncludeDepth.Exceeded(outer.pos()))
		return nil
	}
	return f
}

func (c *compiler) taskFile(path string, outer *frame) []*step {
	f := c.open(outer, path)
	if f == nil {
		return nil
	}
	tasks, err := c.Run.Project.Tasks(path)
	file := c.Run.workspace().File(path)
	switch {
	case errors.Is(err, secret.ErrNoKey):
		c.Run.gap(source.Pos{File: file}, "encrypted", file.Name+" is encrypted, and no vault password is at hand", true)
	case err != nil && c.unsure && !source.IsLimit(err):
		c.Run.gap(source.Pos{File: file}, "include", fmt.Sprintf("a file that the run may include does not load (%v)", err), false)
	default:
		c.Run.fail(err)
	}
	return c.tasks(tasks, f)
}

// unread returns a step that stands for tasks which cannot be read. They count as hidden once a host reaches it.
func (c *compiler) unread(outer *frame, kind, detail string) *step {
	c.Run.gap(outer.task.Pos, kind, detail, false)
	return &step{task: outer.task, frame: outer.inner(nil), unread: func() { c.Run.gap(outer.task.Pos, kind, detail, true) }}
}
