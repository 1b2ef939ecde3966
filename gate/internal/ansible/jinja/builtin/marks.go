package builtin

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
)

// Force returns v with every Object under it turned into data.
func (r *Run) Force(v *Value) *Value {
	r.Weigh(v)
	return v.Rewrite(func(leaf *Value) *Value {
		switch {
		case leaf.Kind == value.Object:
			r.Enter()
			defer r.Leave()
			return r.Force(leaf.Forced())
		case HasAlternatives(leaf) && slices.ContainsFunc(leaf.Items, holdsObject):
			forced := r.Force(value.NewList(leaf.Items...))
			return value.Either(leaf.Reason(), leaf.Marks, forced.Items...)
		default:
			return leaf
		}
	})
}

func holdsObject(v *Value) bool {
	return v.Kind == value.Object || slices.ContainsFunc(v.Items, holdsObject) ||
		slices.ContainsFunc(v.Entries(), func(entry value.Entry) bool { return holdsObject(entry.Value) })
}

// Marks returns every mark of the values, also those inside an Object.
func (r *Run) Marks(values ...*Value) value.Marks {
	if len(values) == 1 {
		return r.Force(values[0]).AllMarks()
	}
	return r.Force(value.NewList(values...)).AllMarks()
}

// Union is Marks.Union, paid for.
func (r *Run) Union(marks, more value.Marks) value.Marks {
	if len(more) > 0 {
		r.tick(2 * (len(marks) + len(more)))
	}
	return marks.Union(more)
}

// Mark is Value.With, paid for.
func (r *Run) Mark(v *Value, marks value.Marks) *Value {
	if len(marks) == 0 {
		return v
	}
	r.tick(ticksPerStep + 2*(len(v.Marks)+len(marks)))
	if slices.ContainsFunc(marks, func(mark value.Mark) bool { return mark.Via != value.Choice }) {
		r.weigh(v, stepsPerValue*ticksPerStep+len(marks), 0)
		r.tick(len(v.Parts) * len(marks))
	}
	return v.With(marks)
}

// Chosen returns v as picked by whatever has the marks.
func (r *Run) Chosen(v *Value, by value.Marks) *Value {
	if len(by) == 0 {
		return v
	}
	r.tick(4 * len(by))
	return r.Mark(v, by.As(value.Choice))
}

// shapedBy is Chosen, but leaves out the origins that v already shows.
func (r *Run) shapedBy(v *Value, by value.Marks) *Value {
	if len(by) == 0 {
		return v
	}
	shown := make(map[*value.Origin]bool, len(v.Marks))
	for _, mark := range v.Marks {
		shown[mark.Origin] = true
	}
	return r.Chosen(v, by.Where(func(mark value.Mark) bool { return !shown[mark.Origin] }))
}

// passage says what an operation does to the marks of text that is not known.
type passage func(value.Marks) value.Marks

func change(from, to value.Via) passage {
	return func(marks value.Marks) value.Marks {
		changed := marks.Where(func(mark value.Mark) bool { return mark.Via == from })
		if len(changed) == 0 {
			return marks
		}
		return marks.Where(func(mark value.Mark) bool { return mark.Via != from }).Union(changed.As(to))
	}
}

// edited is the default passage: whatever edits or cuts quoted text may break its quoting.
func edited(marks value.Marks) value.Marks { return change(value.Quoted, value.Text)(marks) }
func quoted(marks value.Marks) value.Marks { return change(value.Text, value.Quoted)(marks) }

func intact(marks value.Marks) value.Marks  { return marks }
func inert(marks value.Marks) value.Marks   { return marks.As(value.Inert) }
func decoded(marks value.Marks) value.Marks { return marks.As(value.Text) }
func decided(marks value.Marks) value.Marks { return marks.As(value.Choice) }

// decodedBy is decoded for a filter that may make new text of what an override supplied.
func decodedBy(decode func(string) string) passage {
	return func(marks value.Marks) value.Marks {
		marks = decoded(marks)
		for _, mark := range marks {
			if spelling, known := mark.Spelling(); known {
				marks = marks.Union(value.Marks{mark.Became(decode(spelling))})
			}
		}
		return marks
	}
}
