package resolve

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// frame is what a play, role, block, import or include hands down to the tasks in it.
type frame struct {
	parent *frame
	// task is the block, import, include or role entry, and nil for a play.
	task *playbook.Task
	// keywords are those that the tasks inherit. An include hands down only its apply.
	keywords      *value.Mapping
	role          *roleUse
	blockVars     []*layer
	includeParams []*layer
	when          []*condition
	tags          []string
	// file is the task file that the frame opens, if any, and depth counts such files and roles.
	file  string
	depth int
	// repeats is how many times the loops of the includes around it walk the frame.
	repeats int
	// inHandler says that tags do not select the tasks.
	inHandler bool
}

func (f *frame) inner(task *playbook.Task) *frame {
	inner := *f
	inner.parent, inner.task, inner.keywords, inner.file = f, task, nil, ""
	return &inner
}

// enclose returns the frame inside a block, an import, a role entry or an include's apply.
func (s *Scope) enclose(outer *frame, task *playbook.Task, node *playbook.Node, vars *value.Mapping) *frame {
	f := outer.inner(task)
	f.keywords = node.Keywords
	f.blockVars = above(f.blockVars, s.Run.layer(vars, value.BlockVars, ""))
	f.when = slices.Concat(f.when, conditions(node.When))
	f.tags = slices.Concat(f.tags, s.tags(node.Tags))
	return f
}

// pos is the place of the nearest block, import, include or role entry.
func (f *frame) pos() source.Pos {
	for ; f != nil; f = f.parent {
		if f.task != nil {
			return f.task.Pos
		}
	}
	return source.Pos{}
}

// opened counts the times that file is open around the frame.
func (f *frame) opened(file string) int {
	count := 0
	for ; f != nil; f = f.parent {
		if f.file == file {
			count++
		}
	}
	return count
}

// at returns the scope moved to a task in a frame.
func (s *Scope) at(f *frame, task *playbook.Task) *Scope {
	moved := s.view()
	moved.frame, moved.Task, moved.loop, moved.pending = f, task, nil, nil
	return moved
}
