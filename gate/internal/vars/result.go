package vars

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/playbook"
	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/lazy"
)

// result is what register holds. Only a run can tell what is in it, but for the loop's own items.
type result struct {
	reason value.Reason
	marks  value.Marks
	known  *value.Mapping
}

// NewResult returns a task's result: the known fields, and any others as unknown text with the marks.
func NewResult(reason value.Reason, marks value.Marks, known *value.Mapping) *value.Value {
	return value.NewObject(&result{reason, marks, known})
}

func (r *result) Get(key *value.Value) *value.Value {
	switch {
	case key.Kind != value.String:
		return r.Whole()
	case r.known.Get(key.Text) != nil:
		return r.known.Get(key.Text)
	case slices.Contains([]string{"rc", "changed", "failed", "skipped", "status", "attempts"}, key.Text):
		return value.NewUnknown(r.reason, r.marks.Where(func(mark value.Mark) bool {
			return mark.Via == value.Choice || mark.Origin.Kind == value.FromResult
		}).As(value.Inert))
	}
	return value.NewUnknown(r.reason, r.marks)
}

func (r *result) Whole() *value.Value {
	return value.NewUnknown(r.reason, r.marks.Union(value.NewMap(r.known).AllMarks()))
}

type resultKey struct {
	task *playbook.Task
	name string
}

// ResultOrigin is the origin of what the task registers under a name.
func (s *Scope) ResultOrigin(name *value.Value) *value.Origin {
	key := resultKey{s.Task, name.Text}
	if s.Run.resultOrigins[key] == nil {
		lazy.Put(&s.Run.resultOrigins, key, &value.Origin{Kind: value.FromResult, Name: name.Text, Pos: name.Pos})
	}
	return s.Run.resultOrigins[key]
}
