package value

import (
	"slices"
	"strings"
)

// maxAlternatives bounds how many possibilities a value keeps apart. The rest are folded into one
// Unknown that keeps their marks.
const maxAlternatives = 24

// Part is a stretch of text with the marks that cover it. A hole is text that is not known.
type Part struct {
	Text  string
	Hole  bool
	Marks Marks
}

// NewUnknown returns a value that only a run can tell. The reason never quotes a value.
func NewUnknown(reason string, marks Marks) *Value {
	return &Value{Kind: Unknown, Text: reason, Marks: marks}
}

// NewUndefined returns the value of a name that nothing defines.
func NewUndefined(name string) *Value { return &Value{Kind: Undefined, Text: name} }

// NewInvalid returns the value of an expression that Ansible would fail on. The reason never quotes a value.
func NewInvalid(reason string, marks Marks) *Value {
	return &Value{Kind: Invalid, Text: reason, Marks: marks}
}

// Either returns a value that is one of alternatives, as decided by whatever has the marks decidedBy.
// Where the alternatives are all the same, nothing is left to decide.
func Either(reason string, decidedBy Marks, alternatives ...*Value) *Value {
	either := NewUnknown(reason, decidedBy.As(Choice))
	var folded *Value
	for _, alternative := range alternatives {
		either.Marks = either.Marks.Union(alternative.AllMarks())
		for _, one := range alternative.Alternatives() {
			switch {
			case slices.ContainsFunc(either.Items, func(kept *Value) bool { return interchangeable(kept, one) }):
			case len(either.Items) < maxAlternatives-1:
				either.Items = append(either.Items, one)
			case folded == nil:
				folded = NewUnknown(reason, one.AllMarks())
			default:
				folded.Marks = folded.Marks.Union(one.AllMarks())
			}
		}
	}
	if folded != nil {
		either.Items = append(either.Items, folded)
	}
	if len(either.Items) == 1 && either.Items[0].Kind != Unknown {
		return either.Items[0]
	}
	return either
}

func interchangeable(a, b *Value) bool {
	return a == b || Same(a, b) && slices.Equal(a.AllMarks().Flowing(), b.AllMarks().Flowing())
}

// Alternatives returns each thing that v may be: those given to Either, or else v itself.
func (v *Value) Alternatives() []*Value {
	if v.Kind == Unknown && len(v.Items) > 0 {
		return v.Items
	}
	return []*Value{v}
}

// Apply calls change on each alternative of v, and keeps what decides among them.
func (v *Value) Apply(change func(*Value) *Value) *Value {
	if v.Kind != Unknown || len(v.Items) == 0 {
		return change(v)
	}
	results := make([]*Value, len(v.Items))
	for i, alternative := range v.Items {
		results[i] = change(alternative)
	}
	return Either(v.Text, v.Marks, results...)
}

// Missing returns the gravest part of v that is not known, or nil if v is plain data throughout.
func (v *Value) Missing() *Value {
	var gravest *Value
	v.Walk(func(part *Value) {
		if part.Kind == Object {
			part = part.Forced().Missing()
		}
		if part != nil && !part.Known() && (gravest == nil || part.Kind > gravest.Kind) {
			gravest = part
		}
	})
	return gravest
}

// TextParts returns v as a template would write it, stretch by stretch, with holes for what is not known.
func (v *Value) TextParts() []Part {
	v = v.Forced()
	switch {
	case v.Parts != nil:
		return v.Parts
	case v.Missing() != nil:
		return []Part{{Hole: true, Marks: v.AllMarks()}}
	}
	return []Part{{Text: v.Str(), Marks: v.AllMarks()}}
}

// Concat joins values as text. What is not known leaves a hole, and alternatives multiply while they are few.
func Concat(pieces ...*Value) *Value {
	count := 1
	for i, piece := range pieces {
		if piece.Kind != Unknown || len(piece.Items) == 0 {
			continue
		}
		if count *= len(piece.Items); count > maxAlternatives {
			pieces = slices.Clone(pieces)
			pieces[i] = NewUnknown(piece.Text, piece.Marks)
			count /= len(piece.Items)
		}
	}
	return concatAlternatives(pieces)
}

func concatAlternatives(pieces []*Value) *Value {
	for i, piece := range pieces {
		if piece.Kind == Unknown && len(piece.Items) > 0 {
			return piece.Apply(func(alternative *Value) *Value {
				chosen := slices.Clone(pieces)
				chosen[i] = alternative
				return concatAlternatives(chosen)
			})
		}
	}
	return concatPlain(pieces)
}

func concatPlain(pieces []*Value) *Value {
	joined := &Value{Kind: String}
	var text strings.Builder
	var gravest *Value
	for _, piece := range pieces {
		piece = piece.Forced()
		joined.Marks = joined.Marks.Union(piece.AllMarks())
		if piece.Kind == String {
			text.WriteString(piece.Text)
		} else if missing := piece.Missing(); missing == nil {
			text.WriteString(piece.Str())
		} else if gravest == nil || missing.Kind > gravest.Kind {
			gravest = missing
		}
	}
	joined.Text = text.String()
	if gravest != nil {
		joined.Kind, joined.Text = gravest.Kind, gravest.Text
		if gravest.Kind == Encrypted {
			joined.Kind, joined.Text = Unknown, "an encrypted value"
		}
	}
	if gravest != nil || len(joined.Marks) > 0 {
		joined.Parts = joinParts(pieces)
	}
	return joined
}

func joinParts(pieces []*Value) []Part {
	parts := make([]Part, 0, len(pieces))
	for _, piece := range pieces {
		for _, part := range piece.TextParts() {
			if part.Hole || part.Text != "" || len(part.Marks) > 0 {
				parts = append(parts, part)
			}
		}
	}
	return parts
}
