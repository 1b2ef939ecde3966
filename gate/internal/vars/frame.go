package vars

import (
	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// Frame is what a play, role, block, import or include hands down to the tasks in it.
type Frame struct {
	Parent *Frame
	// Task is the block, import, include or role entry, and nil for a play.
	Task *playbook.Task
	// Keywords are those that the tasks inherit. An include hands down only its apply.
	Keywords *value.Mapping
	Role     *Role
	When     []*Condition
	Tags     []string
	// File is the task file or role that the frame opens, if any, and Depth counts those.
	File  string
	Depth int
	// Repeats is how many times the loops of the includes around it walk the frame.
	Repeats int
	// InHandler says that tags do not select the tasks.
	InHandler bool

	blockVars, includeParams []*Layer
}

// Inner returns the frame inside task, which so far adds nothing.
func (f *Frame) Inner(task *playbook.Task) *Frame {
	inner := *f
	inner.Parent, inner.Task, inner.Keywords, inner.File = f, task, nil, ""
	return &inner
}

// AddBlockVars puts variables on the rung of block vars.
func (f *Frame) AddBlockVars(r *Run, vars *value.Mapping) {
	f.blockVars = above(f.blockVars, r.Layer(vars, value.BlockVars, ""))
}

// AddIncludeParams puts variables on the rung of include params.
func (f *Frame) AddIncludeParams(r *Run, vars *value.Mapping) {
	f.includeParams = above(f.includeParams, r.Layer(vars, value.IncludeParams, ""))
}

// AddCallerParams lifts the params of a role that calls another to the rung of include params.
func (f *Frame) AddCallerParams(r *Run, caller *Role) {
	for i := 0; caller != nil && i < len(caller.params); i++ {
		f.includeParams = above(f.includeParams, r.Layer(caller.params[i].vars, value.IncludeParams, caller.params[i].like.Owner))
	}
}

// AddLoopItem hands the turn of an include's loop down as params.
func (f *Frame) AddLoopItem(turn *Scope) {
	items := &Layer{turn.loop.vars, turn.loop.like}
	items.like.Level = value.IncludeParams
	f.includeParams = above(f.includeParams, items)
	for _, entry := range items.vars.Entries() {
		turn.Run.References.MarkLocal(entry.Key.Text, entry.Value.AllMarks())
	}
}

// Pos is the place of the nearest block, import, include or role entry.
func (f *Frame) Pos() source.Pos {
	for ; f != nil; f = f.Parent {
		if f.Task != nil {
			return f.Task.Pos
		}
	}
	return source.Pos{}
}

// Opened counts the times that file is open around the frame.
func (f *Frame) Opened(file string) int {
	count := 0
	for ; f != nil; f = f.Parent {
		if f.File == file {
			count++
		}
	}
	return count
}
