package builtin

import (
	"slices"

	"github.com/vargate/vargate/gate/internal/ansible/value"
	"github.com/vargate/vargate/gate/internal/source"
)

// HasAlternatives reports whether v is one of several values.
func HasAlternatives(v *Value) bool { return v.Kind == value.Unknown && len(v.Items) > 0 }

// Failed reports whether Ansible would stop on v.
func Failed(v *Value) bool { return v.Kind >= value.Undefined }

// Blank is what "a if false" gives: empty text that is not defined. Like PastDefault, it borrows the Bool field.
func Blank() *Value { return &Value{Kind: value.String, Bool: true} }

// PastDefault returns v as something that an operator has used. Ansible gives up the whole template when that is
// undefined, so default no longer catches it.
func PastDefault(v *Value) *Value {
	if v.Kind != value.Undefined || v.Bool {
		return v
	}
	used := *v
	used.Bool = true
	return &used
}

// Finished undoes PastDefault and Blank, for a value that leaves its template.
func Finished(v *Value) *Value {
	if v.Kind == value.Bool || !v.Bool {
		return v
	}
	settled := *v
	settled.Bool = false
	return &settled
}

// Either is value.Either, paid for, and with no mark lost inside an Object that it folds.
// A run near its limit gives up telling alternatives apart, so that many unknown conditions do not end it.
func (r *Run) Either(reason value.Reason, decidedBy value.Marks, alternatives ...*Value) *Value {
	count, marks := 0, 0
	alternatives = slices.Clone(alternatives)
	for i, alternative := range alternatives {
		if count += len(alternative.Alternatives()); count >= source.Alternatives.Max {
			alternatives[i] = r.Force(alternative)
		}
		r.weigh(alternative, ticksPerNode*min(4+count, source.Alternatives.Max-1), 0)
		marks += len(alternative.Marks)
		r.tick(ticksPerStep + marks/16)
	}
	either := value.Either(reason, decidedBy, alternatives...)
	if r.Merges != nil && isCollection(either) {
		r.Merges.Merged(alternatives)
	}
	if len(either.Items) > 2 && either.Kind == value.Unknown && r.nearLimit() {
		return value.NewUnknown(value.PastCap(source.ExactSteps), r.Marks(either))
	}
	return either
}

// Apply is Value.Apply through Either.
func (r *Run) Apply(v *Value, change func(*Value) *Value) *Value {
	if !HasAlternatives(v) {
		return change(v)
	}
	results := make([]*Value, len(v.Items))
	for i, alternative := range v.Items {
		r.Step(1)
		results[i] = change(alternative)
	}
	return r.Either(v.Reason(), v.Marks, results...)
}

// each calls work on every combination of the operands' alternatives. Operands may be nil.
func (r *Run) each(operands []*Value, work func([]*Value) *Value) *Value {
	return r.combine(operands, 1, work)
}

func (r *Run) combine(operands []*Value, count int, work func([]*Value) *Value) *Value {
	i := slices.IndexFunc(operands, func(operand *Value) bool { return operand != nil && HasAlternatives(operand) })
	if i < 0 {
		return work(operands)
	}
	r.Enter()
	defer r.Leave()
	operand, start := operands[i], r.Steps()
	with := func(alternative *Value, count int) *Value {
		r.tick(len(operands))
		chosen := slices.Clone(operands)
		chosen[i] = alternative
		return r.combine(chosen, count, work)
	}
	if count*len(operand.Items) > source.Combinations.Max {
		return with(value.NewUnknown(value.PastCap(source.Combinations), r.Marks(operand)), count)
	}
	results := make([]*Value, len(operand.Items))
	for k, alternative := range operand.Items {
		// Each turn may walk the other operands again, and those can be vast.
		if r.Step(1); r.Steps()-start > source.ExactSteps.Max {
			return with(value.NewUnknown(value.PastCap(source.ExactSteps), r.Marks(operand)), count)
		}
		results[k] = with(alternative, count*len(operand.Items))
	}
	return r.Either(operand.Reason(), operand.Marks, results...)
}

// like returns a value that is missing for the same reason as cause.
func like(cause *Value, marks value.Marks) *Value {
	reason := cause.Reason()
	return &Value{Kind: max(cause.Kind, value.Unknown), Cause: reason.Cause, Text: reason.Words, Bool: cause.Bool, Marks: marks}
}

// gravest returns the operand that is least known, or nil if all are known. It does not look inside them.
func gravest(operands ...*Value) *Value {
	var worst *Value
	for _, operand := range operands {
		if operand != nil && !operand.Known() && operand.Kind != value.Object && (worst == nil || operand.Kind > worst.Kind) {
			worst = operand
		}
	}
	return worst
}

// FailLike returns v, with its marks and outline, as a value that fails as cause does.
func (r *Run) FailLike(v, cause *Value) *Value {
	if v.Kind > cause.Kind {
		cause = v
	}
	failed := like(cause, r.Marks(v))
	if failed.Parts = v.Parts; v.Kind == value.String {
		failed.Parts = v.TextParts()
	}
	return r.Chosen(failed, cause.Marks)
}

// Undecided is the result of a choice whose condition is not known or has failed.
func (r *Run) Undecided(condition *Value, outcomes ...*Value) *Value {
	if overrides := condition.Marks.From(value.FromOverride); len(overrides) > 0 {
		// A word shows which override picked it, as it does where the condition is known.
		outcomes = slices.Clone(outcomes)
		for i, one := range outcomes {
			if one.Kind <= value.String && len(one.Marks) == 0 {
				outcomes[i] = r.Chosen(one, overrides)
			}
		}
	}
	if !Failed(condition) {
		return r.Either(condition.Reason(), condition.Marks, outcomes...)
	}
	return r.FailLike(r.Either(condition.Reason(), condition.Marks, outcomes...), condition)
}

// Truth returns a Bool, or else a value that is not known. Its marks are choices.
func (r *Run) Truth(v *Value) *Value {
	switch v = v.Forced(); {
	case v.Kind == value.Bool && len(v.Marks) == 0:
		return v
	case v.Known():
		return r.Chosen(value.NewBool(v.Truthy()), v.Marks.Union(v.TestedMarks()))
	case HasAlternatives(v):
		return r.Apply(v, r.Truth)
	case v.Kind == value.Unknown:
		for _, part := range v.Parts {
			if part.Text != "" {
				return r.Chosen(value.NewBool(true), part.Marks)
			}
		}
	}
	return r.Chosen(PastDefault(like(v, nil)), r.Union(v.Marks, value.UnsettledWithin(v)))
}

// Not negates the result of Truth.
func (r *Run) Not(truth *Value) *Value {
	return r.Apply(truth, func(one *Value) *Value {
		if one.Kind != value.Bool {
			return one
		}
		return &Value{Kind: value.Bool, Bool: !one.Bool, Marks: one.Marks}
	})
}

// selection rides on an Unknown that is some of a known list's elements. With it, picking one attribute of each
// does not bring along the marks of all the others.
type selection struct {
	items     []*Value
	decidedBy value.Marks
	// marks is how many marks the Unknown had when it was made.
	marks int
}

func (s *selection) Get(*Value) *Value { return s.Whole() }
func (s *selection) Whole() *Value     { return value.NewList(s.items...) }

func (r *Run) someOf(reason value.Reason, items []*Value, decidedBy value.Marks) *Value {
	some := value.NewUnknown(reason, r.Union(r.Marks(items...), decided(decidedBy)))
	some.Object = &selection{items, decidedBy, len(some.Marks)}
	return some
}

// selected returns what an Unknown from someOf selects from, and what decides it.
func (r *Run) selected(v *Value) (items []*Value, decidedBy value.Marks, ok bool) {
	some, ok := v.Object.(*selection)
	if !ok || v.Kind != value.Unknown || len(v.Marks) < some.marks {
		return nil, nil, false
	}
	added := v.Marks[some.marks:]
	return r.Mark(some.Whole(), added).Items, r.Union(some.decidedBy, added), true
}

// SelectsObjects reports whether v is an Unknown that holds on to an Object, which it does not show.
func SelectsObjects(v *Value) bool {
	some, ok := v.Object.(*selection)
	return ok && slices.ContainsFunc(some.items, func(item *Value) bool { return item.Kind == value.Object })
}

// Element stands for any element of a sequence that is not known.
func (r *Run) Element(v *Value) *Value {
	if items, decidedBy, ok := r.selected(v); ok {
		return r.Either(v.Reason(), decidedBy, append(slices.Clip(items), value.NewUnknown(v.Reason(), decided(decidedBy)))...)
	}
	if v.Parts != nil {
		return like(v, edited(v.Marks))
	}
	return like(v, v.Marks).MadeOf(v)
}
